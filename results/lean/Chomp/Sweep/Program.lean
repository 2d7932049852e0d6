/-!
# The sweep, as a program

This is the method of docs/algorithm.md, whose terms it uses. The other files of this folder prove it right, so a reader
need not check it.

Each set holds the tails that are *not* yet known to win, which is the complement of the set in that page.
A large set is a tree of numbers, each used as a set of bits. So slicing and widening share those, and copy none.
-/

namespace Chomp.Sweep

/-- The tails that can follow some first rows. Equal blocks are one object, so there are only as many as squares. -/
inductive Block
  | empty
  /-- Only the tail of no rows. -/
  | point
  /-- The tails of `init`, and then the row `length` followed by each tail of `last`.
  A leaf has the masks of each tail in `table`. -/
  | node (length size : Nat) (table : Array Nat) (init last : Block)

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

/-- The bit of a tail: how many tails follow it. -/
def index : Block → List Nat → Nat
  | node v _ _ init last, x :: t => if x = v then last.index t else last.size + init.index (x :: t)
  | _, _ => 0

/-- A leaf is classified with masks, and not slice by slice. -/
@[inline] def isLeaf : Block → Bool
  | node _ _ table _ last => !table.isEmpty || last.isPoint
  | _ => true

/-- The block without its tails that start with the row `v`, which none of them exceeds. -/
def narrow (v : Nat) : Block → Block
  | b@(node length _ _ init _) => if length = v then init else b
  | b => b

end Block

def ones (count : Nat) : Nat := 1 <<< count - 1

/-- `n % 2 ^ count`, without a division. -/
@[inline] def lowBits (count n : Nat) : Nat := if n.log2 < count then n else n ^^^ n >>> count <<< count

/-- A set of up to this many tails is one number. Each operation allocates, so a few large numbers beat many small. -/
def numberSize : Nat := 16384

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

/-- `has`, without cutting a number into its slices. -/
def lookUp : Block → Tails → List Nat → Bool
  | b, bits n, t => n.testBit (b.index t)
  | .node v _ _ init last, pair s r, x :: t => if x = v then lookUp last r t else lookUp init s (x :: t)
  | b, s, t => s.has b t

/-- The set with these two parts. -/
def join (b : Block) : Tails → Tails → Tails
  | none, none => none
  | all, all => all
  | s, t => if b.size ≤ numberSize || b.isLeaf then bits ((pair s t).toBits b) else pair s t

def inter : Block → Tails → Tails → Tails
  | _, none, _ | _, _, none => none
  | _, all, s | _, s, all => s
  | _, bits m, bits n => ofBits (m &&& n)
  | b@(.node _ _ _ init last), s, t =>
    join b (inter init (s.init last.size) (t.init last.size)) (inter last (s.last last.size) (t.last last.size))
  | _, _, _ => none

/-- From a set of `b.narrow v` to one of `b`: each tail is treated as it is once it is clipped to `v - 1`. -/
def widen (v : Nat) : Block → Tails → Tails
  | _, none => none
  | _, all => all
  | b@(.node length _ _ init last), s =>
    if length = v then join b s (widen v last (s.last init.last.size)) else s
  | _, s => s

/-- The tails of slice `v` that no bite in its first row wins, from the safe tails of the slices before. -/
@[inline] def carry (v : Nat) (last : Block) (safe : Tails) : Tails :=
  if v = 0 then all else widen v last safe

end Tails

/-- The state of a leaf, as three sets of bits. The *masks* of a tail are the state in which it alone is P. -/
structure Masks where
  /-- The tails that are not P so far, and have no bite into one that is. -/
  alive : Nat
  /-- The tails that are not P so far. -/
  others : Nat
  /-- The tails of the last slice that no clipping to a first row of the leaf makes P. -/
  safe : Nat

/-- As one number, so that a P-position costs one `&&&`. -/
@[inline] def Masks.pack (size lastSize : Nat) (m : Masks) : Nat :=
  (m.alive <<< size ||| lowBits size m.others) <<< lastSize ||| lowBits lastSize m.safe

@[inline] def Masks.unpack (size lastSize n : Nat) : Masks :=
  ⟨n >>> (lastSize + size), lowBits size (n >>> lastSize), lowBits lastSize n⟩

/-- The masks of the tail that has bit `i`. A single row may be very long, and needs no table. -/
@[inline] def Block.packedMasks (i : Nat) : Block → Nat
  | node _ size table _ last =>
    if last.isPoint then
      let all := ones size
      Masks.pack size 1 ⟨all ^^^ ones (i + 1), all ^^^ 1 <<< i, 0⟩
    else table[i]!
  | _ => 0

def Block.masks (i : Nat) (b : Block) : Masks := .unpack b.size b.last.size (b.packedMasks i)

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

def tableOf (leafSize v : Nat) (init last : Block) : Array Nat :=
  let size := init.size + last.size
  if size ≤ leafSize && init.isLeaf && last.isLeaf && !last.isPoint then
    (Array.range size).map fun i => (masksFromParts v init last i).pack size last.size
  else #[]

/-- The block of one more row, whose lengths are those below `slices`. -/
def Block.addRow (leafSize : Nat) (below : Block) : (slices : Nat) → Block
  | 0 => empty
  | v + 1 =>
    let init := addRow leafSize (below.narrow v) v
    node v (init.size + below.size) (tableOf leafSize v init below) init below

/-- All positions that fit in the shape. -/
def Block.ofShape (leafSize : Nat) : List Nat → Block
  | [] => point
  | cap :: caps => (ofShape leafSize caps).addRow leafSize (cap + 1)

/-- A block, once it is classified. -/
structure Solved where
  /-- Its N-positions. -/
  others : Tails
  /-- The tails of its last slice that no clipping to a first row of the block makes P. -/
  safe : Tails

/-- The first tail that is alive is P. Strike out all that have a bite into it, and repeat. -/
def strike (b : Block) : (fuel state : Nat) → Nat
  | 0, state => state
  | fuel + 1, state =>
    let (first, below) := (state.log2, b.last.size + b.size)
    if first < below then state else strike b fuel (state &&& b.packedMasks (first - below))

def solveLeaf (b : Block) (alive : Tails) : Solved :=
  let below := b.last.size + b.size
  let final := Masks.unpack b.size b.last.size (strike b b.size (alive.toBits b <<< below ||| ones below))
  ⟨.ofBits final.others, .ofBits final.safe⟩

/-- Classifies a block, given the tails that no bite in the rows above wins. `safe` is valid if a slice follows. -/
def solve (sliceFollows : Bool) : Block → Tails → Solved
  | _, .none | .empty, _ => ⟨.all, .all⟩
  | .point, alive => solveLeaf .point alive
  | b@(.node v _ _ init last), alive =>
    if b.isLeaf then solveLeaf b alive
    else
      let before := solve true init (alive.init last.size)
      let safe := before.safe.carry v last
      let slice := (solve false last (.inter last (alive.last last.size) safe)).others
      ⟨.join b before.others slice, if sliceFollows then .inter last safe slice else .all⟩

/-- `solve` for the top row. Of each slice it keeps only the P-positions that were asked about, to save memory. -/
def solveTop (asked : List (List Nat)) : Block → List (List Nat) × Tails
  | .node v _ _ init last =>
    -- With no top row the poison is eaten, and the player to move has won.
    if v = 0 then ([], .all)
    else
      let (found, safe) := solveTop asked init
      let safe := safe.carry v last
      let slice := (solve false last safe).others
      (asked.filter (fun p => p.headD 0 == v && !slice.lookUp last p.tail) ++ found, .inter last safe slice)
  | _ => ([], .all)

/-- The most tails in a leaf of several rows. It changes only the speed: a small sweep cannot pay for large tables, and
a tall one gains most from them. src/report/lean/cost.rs follows this rule. -/
def leafSize (shape : List Nat) : Nat :=
  min (if shape.length ≤ 32 then 2048 else 8192) (2 ^ ((Block.ofShape 0 shape).size.log2 / 2) / 4)

/-- The P-positions among those asked about, which must fit in the shape. -/
def sweep (shape : List Nat) (asked : List (List Nat)) : List (List Nat) :=
  (solveTop asked (.ofShape (leafSize shape) shape)).1

end Chomp.Sweep
