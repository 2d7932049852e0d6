/-!
# The sweep, as a program

This is the method of docs/algorithm.md, whose terms it uses. The other files of this folder prove it right, so a reader
need not check it.

Each set holds the tails that are *not* yet known to win, which is the complement of the set in that page.
A large set is a tree with a number at each leaf. So taking a slice, and widening, share the leaves and copy none.
-/

namespace Chomp.Sweep

/-- What is left once a P-position of a leaf is found, as three sets of bits. -/
structure Masks where
  /-- The other tails of the leaf that have no bite into it. -/
  alive : Nat
  /-- All other tails of the leaf. -/
  others : Nat
  /-- The tails below the first row that have no bite in that row into it. -/
  safe : Nat
  deriving Inhabited

/-- The tails that can follow some first rows. Equal blocks are one object, so there are only as many as squares. -/
inductive Block
  | empty
  /-- Only the tail of no rows. -/
  | point
  /-- The tails of `init`, and then the row `length` followed by each tail of `last`. -/
  | node (length size : Nat) (table : Array Masks) (init last : Block)

namespace Block

@[inline] def size : Block → Nat
  | empty => 0
  | point => 1
  | node _ size .. => size

@[inline] def slices : Block → Nat
  | node length .. => length + 1
  | _ => 0

@[inline] def last : Block → Block
  | node _ _ _ _ last => last
  | _ => empty

@[inline] def isPoint : Block → Bool
  | point => true
  | _ => false

/-- The block without its tails that start with the row `v`, which none of them exceeds. -/
def narrow (v : Nat) : Block → Block
  | b@(node length _ _ init _) => if length = v then init else b
  | b => b

end Block

/-- The most tails in a leaf of several rows. It changes only the speed. -/
def leafSize : Nat := 2048

/-- Whether the block of these two parts is a leaf, whose sets are single numbers. -/
@[inline] def isLeaf (init last : Block) : Bool :=
  init.size + last.size ≤ leafSize || last.isPoint

def ones (count : Nat) : Nat := 1 <<< count - 1

/-- `n % 2 ^ count`, without a division. -/
@[inline] def lowBits (count n : Nat) : Nat := if n.log2 < count then n else n &&& ones count

/-- A set of the tails of some block. -/
inductive Tails
  | none
  | all
  /-- The first tail has the highest bit, which `log2` finds at once. -/
  | bits (n : Nat)
  | pair (init last : Tails)

namespace Tails

@[inline] def ofBits (n : Nat) : Tails := if n = 0 then none else bits n

/-- The part before the last slice, which has `size` tails. -/
@[inline] def init (size : Nat) : Tails → Tails
  | bits n => ofBits (n >>> size)
  | pair init _ => init
  | s => s

/-- The part in the last slice, which has `size` tails. -/
@[inline] def last (size : Nat) : Tails → Tails
  | bits n => ofBits (lowBits size n)
  | pair _ last => last
  | s => s

def toBits : Block → Tails → Nat
  | b, all => ones b.size
  | b, bits n => lowBits b.size n
  | .node _ _ _ init last, pair s t => toBits init s <<< last.size ||| toBits last t
  | _, _ => 0

def has : Block → Tails → List Nat → Bool
  | .node v _ _ init last, s, x :: t =>
    if x = v then has last (s.last last.size) t else has init (s.init last.size) (x :: t)
  | b, s, _ => (s.toBits b).testBit 0

/-- The set with these two parts. -/
def join (init last : Block) : Tails → Tails → Tails
  | none, none => none
  | all, all => all
  | s, t => if isLeaf init last then bits (s.toBits init <<< last.size ||| t.toBits last) else pair s t

def inter : Block → Tails → Tails → Tails
  | _, none, _ | _, _, none => none
  | _, all, s | _, s, all => s
  | _, bits m, bits n => ofBits (m &&& n)
  | .node _ _ _ init last, s, t =>
    join init last (inter init (s.init last.size) (t.init last.size)) (inter last (s.last last.size) (t.last last.size))
  | _, _, _ => none

/-- From a set of `b.narrow v` to one of `b`: each tail is treated as it is once it is clipped to `v - 1`. -/
def widen (v : Nat) : Block → Tails → Tails
  | _, none => none
  | _, all => all
  | .node length _ _ init last, s =>
    if length = v then join init last s (widen v last (s.last init.last.size)) else s
  | _, s => s

/-- The tails of slice `v` that no bite in its first row wins, from the safe tails of the slices before. -/
@[inline] def carry (v : Nat) (last : Block) (safe : Tails) : Tails :=
  if v = 0 then all else widen v last safe

end Tails

/-- The masks for the tail that has bit `i`. A single row may be very long, and needs no table. -/
@[inline] def Block.masks (i : Nat) : Block → Masks
  | node _ size table _ last =>
    if last.isPoint then ⟨ones size ^^^ ones (i + 1), ones size ^^^ 1 <<< i, 0⟩ else table[i]!
  | _ => ⟨0, 0, 0⟩

/-- The same for a leaf that is being made, from the masks of its two parts. -/
def masksFromParts (v : Nat) (init last : Block) (i : Nat) : Masks :=
  let concat (s t : Tails) := (Tails.pair s t).toBits (.node v 0 #[] init last)
  if i < last.size then
    let m := last.masks i
    ⟨concat .all (.bits m.alive), concat .all (.bits m.others), m.others⟩
  else
    let m := init.masks (i - last.size)
    let safe := Tails.carry v last (.bits m.safe)
    ⟨concat (.bits m.alive) safe, concat (.bits m.others) .all, safe.toBits last⟩

def tableOf (v : Nat) (init last : Block) : Array Masks :=
  if isLeaf init last && !last.isPoint then (Array.range (init.size + last.size)).map (masksFromParts v init last)
  else #[]

/-- The block of one more row, whose lengths are those below `slices`. -/
def Block.addRow (below : Block) : (slices : Nat) → Block
  | 0 => empty
  | v + 1 =>
    let init := addRow (below.narrow v) v
    node v (init.size + below.size) (tableOf v init below) init below

/-- All positions that fit in the shape. -/
def Block.ofShape : List Nat → Block
  | [] => point
  | cap :: caps => (ofShape caps).addRow (cap + 1)

/-- A block, once it is classified. -/
structure Solved where
  /-- Its N-positions. -/
  others : Tails
  /-- The tails of its last slice that no clipping to a first row of the block makes P. -/
  safe : Tails

/-- The first tail that is alive is P. Strike out all that have a bite into it, and repeat. -/
def solveLeaf (b : Block) : (fuel alive others safe : Nat) → Solved
  | 0, _, others, safe => ⟨.ofBits others, .ofBits safe⟩
  | fuel + 1, alive, others, safe =>
    if alive = 0 then ⟨.ofBits others, .ofBits safe⟩
    else
      let m := b.masks alive.log2
      solveLeaf b fuel (alive &&& m.alive) (others &&& m.others) (safe &&& m.safe)

/-- Classifies a block, given the tails that no bite in the rows above wins. -/
def solve : Block → Tails → Solved
  | _, .none => ⟨.all, .all⟩
  | b@(.node v size _ init last), alive =>
    if isLeaf init last then solveLeaf b size (alive.toBits b) (ones size) (ones last.size)
    else
      let before := solve init (alive.init last.size)
      let safe := before.safe.carry v last
      let slice := (solve last (.inter last (alive.last last.size) safe)).others
      ⟨.join init last before.others slice, .inter last safe slice⟩
  | b, alive => solveLeaf b b.size (alive.toBits b) (ones b.size) 0

/-- `solve` for the top row. Of each slice it keeps only the P-positions that were asked about, to save memory. -/
def solveTop (asked : List (List Nat)) : Block → List (List Nat) × Tails
  | .node v _ _ init last =>
    -- With no top row the poison is eaten, and the player to move has won.
    if v = 0 then ([], .all)
    else
      let (found, safe) := solveTop asked init
      let safe := safe.carry v last
      let slice := (solve last safe).others
      (asked.filter (fun p => p.head? == some v && !slice.has last p.tail) ++ found, .inter last safe slice)
  | _ => ([], .all)

/-- The P-positions among those asked about, which must fit in the shape. -/
def sweep (shape : List Nat) (asked : List (List Nat)) : List (List Nat) :=
  (solveTop asked (.ofShape shape)).1

end Chomp.Sweep
