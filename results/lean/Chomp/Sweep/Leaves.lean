import Chomp.Sweep.Sets

/-! # The masks of a leaf are right, and so is the loop that uses them -/

namespace Chomp.Sweep

open Block Tails

/-- `Q` is the P-positions of the block, if the rows above win all its tails but those that are `alive`. -/
def Classifies (b : Block) (alive Q : List Nat → Prop) : Prop :=
  ∀ t, b.Mem t → (Q t ↔ alive t ∧ ∀ u, Move t u → ¬ Q u)

/-- `m` is the masks of the tail `p`, whose bit is `i`. -/
structure MasksOf (b : Block) (i : Nat) (m : Masks) (p : List Nat) : Prop where
  mem : b.Mem p
  index : b.index p = i
  alive : AllBut b (fun t => t = p ∨ Move t p) (bits m.alive)
  others : AllBut b (· = p) (bits m.others)
  safe : AllBut b.last (Shadow (· = p) b.slices) (bits m.safe)

variable {b init last : Block} {v n i : Nat} {table : Array Nat} {t : List Nat}

theorem MasksOf.unpack_pack {m : Masks} {p : List Nat} (valid : b.Valid) (h : MasksOf b i m p) :
    MasksOf b i (.unpack b.size b.last.size (m.pack b.size b.last.size)) p := by
  refine ⟨h.mem, h.index, fun t mem => ?_, fun t mem => ?_, fun t mem => ?_⟩
  · simp [← h.alive t mem, -not_or, has_bits valid mem, Masks.unpack, Masks.pack, Nat.add_assoc, Nat.not_lt.2]
  · have lt := index_lt valid mem
    rw [← h.others t mem]
    simp [has_bits valid mem, Masks.unpack, Masks.pack, lt, Nat.not_le.2 lt, Nat.not_lt.2]
  · have lt := index_lt (valid_last valid) mem
    rw [← h.safe t mem]
    simp [has_bits (valid_last valid) mem, Masks.unpack, Masks.pack, lt, Nat.not_le.2 lt]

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
    MasksOf (node v n table init point) i ⟨ones n ^^^ ones (i + 1), ones n ^^^ 1 <<< i, 0⟩ [v - i] := by
  obtain ⟨rfl, mem, bit⟩ := one_row valid
  refine ⟨(mem _).2 ⟨_, by omega, rfl⟩, by rw [bit] <;> omega, fun t h => ?_, fun t h => ?_, fun t h => ?_⟩
  · rw [has_bits valid h]
    obtain ⟨x, le, rfl⟩ := (mem t).1 h
    simp [bit x le, Move, show v - x < v + 1 by omega]; omega
  · rw [has_bits valid h]
    obtain ⟨x, le, rfl⟩ := (mem t).1 h
    simp [bit x le, Nat.one_shiftLeft, Nat.testBit_two_pow, show v - x < v + 1 by omega]; omega
  · rw [has_bits (valid_last valid) h]
    obtain rfl := mem_point.1 h
    simp [Shadow]; omega

theorem has_concat {s r : Tails} (valid : (node v n table init last).Valid) (h : (node v n table init last).Mem t) :
    (bits ((pair s r).toBits (node v 0 #[] init last))).has (node v n table init last) t
      = (pair s r).has (node v n table init last) t := by
  rw [has_bits valid h, ← testBit_toBits valid h]; rfl

theorem masks_in_last {p : List Nat} (valid : (node v n table init last).Valid) (lt : i < last.size)
    (below : MasksOf last i (last.masks i) p) :
    MasksOf (node v n table init last) i (masksFromParts v init last i) (v :: p) := by
  rw [masksFromParts, if_pos lt]
  refine ⟨by simpa [Mem] using below.mem, by simpa [index] using below.index,
    fun t h => ?_, fun t h => ?_, fun t h => ?_⟩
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

theorem masks_right (valid : b.Valid) (leaf : b.isLeaf) (lt : i < b.size) : ∃ p, MasksOf b i (b.masks i) p := by
  induction b generalizing i with
  | empty => simp [size] at lt
  | point =>
    refine ⟨[], trivial, by simp [size, index] at *; omega, ?_, ?_, ?_⟩
    all_goals simp [AllBut, masks, packedMasks, Masks.unpack, has, toBits, Block.last, -Nat.testBit_zero]
  | node v n table init last ihInit ihLast =>
    by_cases row : last.isPoint
    · obtain rfl : last = point := by cases last <;> simp_all [isPoint]
      exact ⟨_, (masks_of_one_row valid lt).unpack_pack valid⟩
    have size := valid.2.2.size_eq
    obtain ⟨_, tabled⟩ := valid.2.2.table_eq
    rw [size_node] at lt
    simp only [tableOf, ← size] at tabled
    split at tabled
    case isFalse => simp [isLeaf, tabled, row] at leaf
    rename_i small
    simp only [Bool.and_eq_true] at small
    suffices ∃ p, MasksOf (node v n table init last) i (masksFromParts v init last i) p from
      this.imp fun p m => by simpa [masks, packedMasks, row, tabled, lt] using m.unpack_pack valid
    by_cases inLast : i < last.size
    · obtain ⟨p, below⟩ := ihLast valid.2.1 small.1.2 inLast
      exact ⟨_, masks_in_last valid inLast below⟩
    · obtain ⟨p, before⟩ := ihInit (i := i - last.size) valid.1 small.1.1.2 (by omega)
      exact ⟨_, masks_in_init valid inLast before⟩

theorem unpack_and {size lastSize m n : Nat} :
    Masks.unpack size lastSize (m &&& n) =
      let (m, n) := (Masks.unpack size lastSize m, Masks.unpack size lastSize n)
      ⟨m.alive &&& n.alive, m.others &&& n.others, m.safe &&& n.safe⟩ := by
  simp only [Masks.unpack, Masks.mk.injEq]
  refine ⟨?_, ?_, ?_⟩ <;> apply Nat.eq_of_testBit_eq <;> intro i <;> rw [Bool.eq_iff_iff]
    <;> simp +contextual [iff_def]

theorem strike_right {fuel state : Nat} {start final : Masks} {Q : List Nat → Prop}
    (valid : b.Valid) (leaf : b.isLeaf) (short : fuel ≤ b.size)
    (hStart : start = .unpack b.size b.last.size state)
    (hFinal : final = .unpack b.size b.last.size (strike b fuel state))
    (enough : ∀ i, start.alive.testBit i → i < fuel)
    (hQ : Classifies b (start.alive.testBit <| b.index ·) Q) :
    (∀ t, b.Mem t → (final.others.testBit (b.index t) ↔ start.others.testBit (b.index t) ∧ ¬ Q t)) ∧
    ∀ t, b.last.Mem t → (final.safe.testBit (b.last.index t) ↔
      start.safe.testBit (b.last.index t) ∧ ∀ j, j < b.slices → b.Mem (j :: clip j t) → ¬ Q (j :: clip j t)) := by
  have dead {Q alive} (hQ : Classifies b (Nat.testBit alive <| b.index ·) Q) (t) (h : b.Mem t)
      (bit : alive.testBit (b.index t) = false) : ¬ Q t := by simp [hQ t h, bit]
  induction fuel generalizing state start Q with
  | zero =>
    have noP (t h) := dead hQ t h (by simpa using enough (b.index t))
    simp +contextual [hFinal.trans hStart.symm, noP]
  | succ fuel ih =>
    have bit (i : Nat) : start.alive.testBit i = state.testBit (b.last.size + b.size + i) := by
      simp [hStart, Masks.unpack]
    simp only [strike] at hFinal
    split at hFinal
    · have noP (t h) := dead hQ t h (bit _ ▸ testBit_of_log2_lt (by omega))
      simp +contextual [hFinal.trans hStart.symm, noP]
    rename_i someAlive
    generalize position : state.log2 - (b.last.size + b.size) = i at hFinal
    have first : start.alive.testBit i := by
      rw [bit, show b.last.size + b.size + i = state.log2 by omega]
      exact Nat.testBit_log2 fun zero => by simp [zero] at someAlive; omega
    have earlier {k : Nat} (lt : i < k) : start.alive.testBit k = false := bit k ▸ testBit_of_log2_lt (by omega)
    obtain ⟨p, m⟩ := masks_right valid leaf (Nat.lt_of_lt_of_le (enough _ first) short)
    have isP : Q p := (hQ p m.mem).2 ⟨by simpa only [m.index], fun u move =>
      have ⟨mem, lt⟩ := mem_move valid m.mem move
      dead hQ u mem (earlier (m.index ▸ lt))⟩
    have mAlive (t h) := has_bits valid h ▸ m.alive t h
    have mOthers (t h) := has_bits valid h ▸ m.others t h
    have mSafe (t h) := has_bits (valid_last valid) h ▸ m.safe t h
    have ⟨hOthers, hSafe⟩ := ih (Q := fun t => Q t ∧ t ≠ p)
      (start := ⟨start.alive &&& (b.masks i).alive, start.others &&& (b.masks i).others,
        start.safe &&& (b.masks i).safe⟩)
      (by omega) (by rw [unpack_and, hStart]; rfl) hFinal
      (fun k both => by
        rw [Nat.testBit_and, Bool.and_eq_true] at both
        have : k ≠ i := fun e => (mAlive p m.mem).1 (by rw [m.index]; exact e ▸ both.2) (.inl rfl)
        have : ¬ i < k := fun lt => by simp [earlier lt] at both
        have := enough _ first
        omega)
      (fun t h => by
        have := hQ t h
        simp only [Nat.testBit_and, Bool.and_eq_true, mAlive t h] at this ⊢
        clear ih dead mAlive mOthers mSafe enough bit earlier
        grind)
    refine ⟨fun t h => (hOthers t h).trans ?_, fun t h => (hSafe t h).trans ?_⟩
    · simp only [Nat.testBit_and, Bool.and_eq_true, mOthers t h]
      by_cases e : t = p <;> simp [e, isP]
    · simp only [Nat.testBit_and, Bool.and_eq_true, mSafe t h, Shadow, and_assoc]
      refine and_congr_right fun _ => ⟨fun ⟨a, c⟩ j lt mem q => c j lt mem ⟨q, fun e => a ⟨j, lt, e⟩⟩,
        fun a => ⟨fun ⟨j, lt, e⟩ => a j lt (e ▸ m.mem) (e ▸ isP), fun j lt mem q => a j lt mem q.1⟩⟩

theorem solveLeaf_right {s : Tails} {Q : List Nat → Prop} (valid : b.Valid) (leaf : b.isLeaf)
    (hQ : Classifies b (s.has b ·) Q) :
    AllBut b Q (solveLeaf b s).others ∧ AllBut b.last (Shadow Q b.slices) (solveLeaf b s).safe := by
  let below := b.last.size + b.size
  have start : ⟨s.toBits b, ones b.size, ones b.last.size⟩
      = Masks.unpack b.size b.last.size (s.toBits b <<< below ||| ones below) := by
    simp only [Masks.unpack, Masks.mk.injEq, below]
    refine ⟨?_, ?_, ?_⟩ <;> apply Nat.eq_of_testBit_eq <;> intro i <;> simp +contextual <;> omega
  have ⟨others, safe⟩ := strike_right (fuel := b.size) (Q := Q) valid leaf (Nat.le_refl _) start rfl
    (fun i bit => Nat.lt_of_not_le fun past => by simp [toBits_past_end valid past] at bit)
    (fun t h => by simpa only [testBit_toBits valid h] using hQ t h)
  refine ⟨fun t h => ?_, fun t h => ?_⟩
  · rw [solveLeaf, has_ofBits valid h, others t h]
    simp [index_lt valid h]
  · rw [solveLeaf, has_ofBits (valid_last valid) h, safe t h]
    simp +contextual [index_lt (valid_last valid) h, Shadow, mem_first_rows valid h]

end Chomp.Sweep
