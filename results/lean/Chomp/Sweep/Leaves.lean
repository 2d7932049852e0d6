import Chomp.Sweep.Sets

/-! # The masks of a leaf are right, and so is the loop that uses them -/

namespace Chomp.Sweep

open Block Tails

/-- `Q` is the P-positions of the block, if the rows above win all its tails but those that are `alive`. -/
def Classifies (b : Block) (alive Q : List Nat → Prop) : Prop :=
  ∀ t, b.Mem t → (Q t ↔ alive t ∧ ∀ u, Move t u → ¬ Q u)

def Block.IsLeaf : Block → Prop
  | node _ _ _ init last => isLeaf init last
  | _ => True

/-- `m` is the masks of the tail `p`, whose bit is `i`. -/
structure MasksOf (b : Block) (i : Nat) (m : Masks) (p : List Nat) : Prop where
  mem : b.Mem p
  index : b.index p = i
  alive : AllBut b (fun t => t = p ∨ Move t p) (bits m.alive)
  others : AllBut b (· = p) (bits m.others)
  safe : AllBut b.last (Shadow (· = p) b.slices) (bits m.safe)

variable {b init last : Block} {v n i : Nat} {table : Array Masks} {t : List Nat}

theorem Block.valid_last (valid : b.Valid) : b.last.Valid := by
  cases b
  case node => exact valid.2.1
  all_goals trivial

theorem one_row (valid : (node v n table init point).Valid) :
    n = v + 1 ∧ (∀ t, (node v n table init point).Mem t ↔ ∃ x, x ≤ v ∧ t = [x]) ∧
      ∀ x, x ≤ v → (node v n table init point).index [x] = v - x := by
  have size := valid.2.2.size_eq
  induction v generalizing n table init with
  | zero =>
    obtain rfl := valid.2.2.first rfl
    simp only [mem_node valid]
    simp [size, Block.size, index]
  | succ v ih =>
    obtain ⟨_, _, _, rfl⟩ := init_eq valid
    obtain ⟨rfl, mem, bit⟩ := ih valid.1 valid.1.2.2.size_eq
    refine ⟨size, fun t => ?_, fun x _ => ?_⟩
    · rw [mem_node valid]; simp only [narrow, mem, mem_point]
      constructor
      · rintro (⟨_, rfl, rfl⟩ | ⟨_, _, rfl, _, _, x, _, e⟩)
        · exact ⟨_, Nat.le_refl _, rfl⟩
        · exact ⟨x, by omega, e⟩
      · rintro ⟨x, _, rfl⟩
        by_cases e : x = v + 1
        · simp [e]
        · exact .inr ⟨x, [], rfl, by omega, e, x, by omega, rfl⟩
    · rw [index]
      split
      · simp [index, *]
      · simp only [narrow, bit x (by omega), Block.size]; omega

theorem masks_of_one_row (valid : (node v n table init point).Valid) (lt : i < n) :
    MasksOf (node v n table init point) i ((node v n table init point).masks i) [v - i] := by
  obtain ⟨rfl, mem, bit⟩ := one_row valid
  refine ⟨(mem _).2 ⟨_, by omega, rfl⟩, by rw [bit] <;> omega, fun t h => ?_, fun t h => ?_, fun t h => ?_⟩
  · rw [has_bits valid h]
    obtain ⟨x, le, rfl⟩ := (mem t).1 h
    simp [masks, isPoint, bit x le, Move, show v - x < v + 1 by omega]; omega
  · rw [has_bits valid h]
    obtain ⟨x, le, rfl⟩ := (mem t).1 h
    simp [masks, isPoint, bit x le, Nat.one_shiftLeft, Nat.testBit_two_pow, show v - x < v + 1 by omega]; omega
  · rw [has_bits (valid_last valid) h]
    obtain rfl := mem_point.1 h
    simp [masks, isPoint, Shadow]; omega

theorem has_concat {s r : Tails} (valid : (node v n table init last).Valid) (h : (node v n table init last).Mem t) :
    (bits ((pair s r).toBits (node v 0 #[] init last))).has (node v n table init last) t
      = (pair s r).has (node v n table init last) t := by
  rw [has_bits valid h, ← testBit_toBits valid h]; rfl

theorem masks_in_last {p : List Nat} (valid : (node v n table init last).Valid) (lt : i < last.size)
    (below : MasksOf last i (last.masks i) p) :
    MasksOf (node v n table init last) i (masksFromParts v init last i) (v :: p) := by
  rw [masksFromParts, if_pos lt]
  refine ⟨by simpa [Mem] using below.mem, by simpa [index] using below.index, fun t h => ?_, fun t h => ?_, fun t h => ?_⟩
  iterate 2
    rw [has_concat valid h]
    rw [mem_node valid] at h
    obtain ⟨u, rfl, h⟩ | ⟨x, u, rfl, lt, ne, h⟩ := h
    · simp [below.alive u h, below.others u h, Move]
    · simp [ne, has_all valid.1 h, Move, Nat.lt_asymm lt, ne.symm]
  rw [slices_node, shadow_succ valid h]
  refine (below.others t h).trans ?_
  simp [Shadow]; omega

theorem masks_in_init {p : List Nat} (valid : (node v n table init last).Valid) (ge : ¬ i < last.size)
    (before : MasksOf init (i - last.size) (init.masks (i - last.size)) p) :
    MasksOf (node v n table init last) i (masksFromParts v init last i) p := by
  have safe := allBut_carry valid before.safe
  obtain ⟨y, p, rfl⟩ : ∃ y q, p = y :: q := by
    have mem := before.mem
    cases v
    · simp [valid.2.2.first rfl] at mem
    · obtain ⟨_, _, _, rfl⟩ := init_eq valid
      cases p <;> simp [Mem] at mem ⊢
  have lt : y < v := valid.2.2.init_slices ▸ head_lt valid.1 before.mem
  have ne := Nat.ne_of_lt lt
  have shadow (t : List Nat) : Shadow (· = y :: p) v t ↔ p = clip y t :=
    ⟨by rintro ⟨_, _, ⟨⟩⟩; rfl, fun e => ⟨y, lt, e ▸ rfl⟩⟩
  rw [masksFromParts, if_neg ge]
  refine ⟨by simpa [Mem, ne] using before.mem, by simp [index, ne, before.index]; omega,
    fun t h => ?_, fun t h => ?_, fun t h => ?_⟩
  iterate 2
    rw [has_concat valid h]
    rw [mem_node valid] at h
    obtain ⟨u, rfl, h⟩ | ⟨x, u, rfl, _, other, h⟩ := h
    · simp [safe u h, has_all valid.2.1 h, shadow, Move, lt, ne, ne.symm]
    · simp only [has_pair, if_neg other, before.alive _ h, before.others _ h]
  rw [slices_node, shadow_succ valid h, last_node, has_bits valid.2.1 h, testBit_toBits valid.2.1 h, safe t h]
  simp [ne.symm]

theorem masks_right (valid : b.Valid) (leaf : b.IsLeaf) (lt : i < b.size) : ∃ p, MasksOf b i (b.masks i) p := by
  induction b generalizing i with
  | empty => simp [size] at lt
  | point =>
    refine ⟨[], trivial, by simp [size, index] at *; omega, ?_, ?_, ?_⟩
    all_goals simp [AllBut, masks, has, toBits, Block.last, -Nat.testBit_zero]
  | node v n table init last ihInit ihLast =>
    by_cases row : last.isPoint
    · obtain rfl : last = point := by cases last <;> simp_all [isPoint]
      exact ⟨_, masks_of_one_row valid lt⟩
    have size := valid.2.2.size_eq
    rw [size_node] at lt
    have small : init.size + last.size ≤ leafSize := by simpa [IsLeaf, isLeaf, row] using leaf
    have leafOf {b : Block} (valid : b.Valid) (small : b.size ≤ leafSize) : b.IsLeaf := by
      cases b <;> simp [IsLeaf, isLeaf]
      exact .inl (valid.2.2.size_eq ▸ small)
    have : (node v n table init last).masks i = masksFromParts v init last i := by
      simp [masks, row, valid.2.2.table_eq, tableOf, isLeaf, small, size ▸ lt]
    rw [this]
    by_cases inLast : i < last.size
    · obtain ⟨p, below⟩ := ihLast valid.2.1 (leafOf valid.2.1 (by omega)) inLast
      exact ⟨_, masks_in_last valid inLast below⟩
    · obtain ⟨p, before⟩ := ihInit (i := i - last.size) valid.1 (leafOf valid.1 (by omega)) (by omega)
      exact ⟨_, masks_in_init valid inLast before⟩

theorem solveLeaf_right {fuel alive others safe : Nat} {Q : List Nat → Prop} (valid : b.Valid) (leaf : b.IsLeaf)
    (enough : ∀ i, alive.testBit i → i < fuel ∧ i < b.size) (hQ : Classifies b (alive.testBit <| b.index ·) Q) :
    (∀ t, b.Mem t → ((solveLeaf b fuel alive others safe).others.has b t ↔ others.testBit (b.index t) ∧ ¬ Q t)) ∧
    ∀ t, b.last.Mem t → ((solveLeaf b fuel alive others safe).safe.has b.last t ↔
      safe.testBit (b.last.index t) ∧ ∀ j, j < b.slices → b.Mem (j :: clip j t) → ¬ Q (j :: clip j t)) := by
  have dead {Q alive} (hQ : Classifies b (Nat.testBit alive <| b.index ·) Q) (t) (h : b.Mem t)
      (bit : alive.testBit (b.index t) = false) : ¬ Q t := by simp [hQ t h, bit]
  induction fuel generalizing alive others safe Q with
  | zero =>
    have noP (t h) := dead hQ t h (by simpa using enough (b.index t))
    simp +contextual [solveLeaf, has_ofBits valid, has_ofBits (valid_last valid), noP]
  | succ fuel ih =>
    rw [solveLeaf]
    split
    · have noP (t h) := dead hQ t h (by simp [*])
      simp +contextual [has_ofBits valid, has_ofBits (valid_last valid), noP]
    have first := Nat.testBit_log2 ‹_›
    obtain ⟨p, m⟩ := masks_right valid leaf (enough _ first).2
    have isP : Q p := (hQ p m.mem).2 ⟨by simpa only [m.index], fun u move =>
      have ⟨mem, earlier⟩ := mem_move valid m.mem move
      dead hQ u mem (testBit_of_log2_lt (m.index ▸ earlier))⟩
    have mAlive (t h) := has_bits valid h ▸ m.alive t h
    have mOthers (t h) := has_bits valid h ▸ m.others t h
    have mSafe (t h) := has_bits (valid_last valid) h ▸ m.safe t h
    have ⟨hOthers, hSafe⟩ := ih (alive := alive &&& (b.masks alive.log2).alive) (Q := fun t => Q t ∧ t ≠ p)
      (others := others &&& (b.masks alive.log2).others) (safe := safe &&& (b.masks alive.log2).safe)
      (fun i bit => by
        rw [Nat.testBit_and, Bool.and_eq_true] at bit
        have : i ≠ alive.log2 := fun e => (mAlive p m.mem).1 (by rw [m.index, ← e]; exact e ▸ bit.2) (.inl rfl)
        have : ¬ alive.log2 < i := fun lt => by simp [testBit_of_log2_lt lt] at bit
        have := enough _ first
        omega)
      (fun t h => by
        have := hQ t h
        simp only [Nat.testBit_and, Bool.and_eq_true, mAlive t h] at this ⊢
        clear ih dead mAlive mOthers mSafe enough
        grind)
    refine ⟨fun t h => (hOthers t h).trans ?_, fun t h => (hSafe t h).trans ?_⟩
    · simp only [Nat.testBit_and, Bool.and_eq_true, mOthers t h]
      by_cases e : t = p <;> simp [e, isP]
    · simp only [Nat.testBit_and, Bool.and_eq_true, mSafe t h, Shadow, and_assoc]
      refine and_congr_right fun _ => ⟨fun ⟨a, c⟩ j lt mem q => c j lt mem ⟨q, fun e => a ⟨j, lt, e⟩⟩,
        fun a => ⟨fun ⟨j, lt, e⟩ => a j lt (e ▸ m.mem) (e ▸ isP), fun j lt mem q => a j lt mem q.1⟩⟩

end Chomp.Sweep
