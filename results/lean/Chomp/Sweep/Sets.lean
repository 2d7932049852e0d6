import Chomp.Sweep.Blocks

/-! # What the operations on sets of tails do -/

namespace Chomp.Sweep

open Block

@[simp] theorem testBit_ones {count i : Nat} : (ones count).testBit i = decide (i < count) := by
  simp [ones, Nat.one_shiftLeft]

theorem testBit_of_log2_lt {n i : Nat} (h : n.log2 < i) : n.testBit i = false :=
  Nat.testBit_lt_two_pow (Nat.lt_of_lt_of_le Nat.lt_log2_self (Nat.pow_le_pow_right (by decide) h))

@[simp] theorem testBit_lowBits {count n i : Nat} :
    (lowBits count n).testBit i = (n.testBit i && decide (i < count)) := by
  unfold lowBits
  split
  · by_cases h : i < count
    · simp [h]
    · simp [testBit_of_log2_lt (n := n) (i := i) (by omega)]
  · by_cases h : i < count
    · simp [h, Nat.not_le.2 h]
    · simp [h, Nat.not_lt.1 h]

namespace Tails

variable {b init last : Block} {v n x i : Nat} {table : Array Nat} {t : List Nat} {s r : Tails}

@[simp] theorem has_none : none.has b t = false := by
  induction b generalizing t <;> cases t <;> simp_all [has, toBits, Tails.init, Tails.last]

theorem has_all (valid : b.Valid) (h : b.Mem t) : all.has b t = true := by
  induction b generalizing t with
  | empty => simp at h
  | point => simp [has, toBits, ones, size]
  | node v _ _ init last ihInit ihLast =>
    rw [mem_node valid] at h
    obtain ⟨u, rfl, h⟩ | ⟨x, u, rfl, _, ne, h⟩ := h
    · simpa [has, Tails.last] using ihLast valid.2.1 h
    · simpa [has, Tails.init, ne] using ihInit valid.1 h

theorem has_bits_and_ofBits (valid : b.Valid) (h : b.Mem t) :
    (bits n).has b t = n.testBit (b.index t) ∧ (ofBits n).has b t = n.testBit (b.index t) := by
  have both {b t n} (e : (bits n).has b t = n.testBit (b.index t)) :
      (bits n).has b t = n.testBit (b.index t) ∧ (ofBits n).has b t = n.testBit (b.index t) :=
    ⟨e, by unfold ofBits; split <;> simp [*]⟩
  induction b generalizing t n with
  | empty => simp at h
  | point => exact both (by simp [has, toBits, size, index, -Nat.testBit_zero])
  | node v _ _ init last ihInit ihLast =>
    apply both
    rw [mem_node valid] at h
    obtain ⟨u, rfl, h⟩ | ⟨x, u, rfl, _, ne, h⟩ := h
    · simp [has, Tails.last, index, (ihLast valid.2.1 h).2, index_lt valid.2.1 h]
    · simp [has, Tails.init, index, ne, (ihInit valid.1 h).2]

theorem has_bits (valid : b.Valid) (h : b.Mem t) : (bits n).has b t = n.testBit (b.index t) :=
  (has_bits_and_ofBits valid h).1

theorem has_ofBits (valid : b.Valid) (h : b.Mem t) : (ofBits n).has b t = n.testBit (b.index t) :=
  (has_bits_and_ofBits valid h).2

theorem toBits_past_end (valid : b.Valid) (past : b.size ≤ i) : (s.toBits b).testBit i = false := by
  fun_induction toBits b s generalizing i with
  | case1 | case2 => simp; omega
  | case3 _ _ _ init last s r ihInit ihLast =>
    have := valid.2.2.size_eq
    rw [size_node] at past
    simp [ihInit (i := i - last.size) valid.1 (by omega), ihLast (i := i) valid.2.1 (by omega)]
  | case4 => simp

theorem testBit_toBits (valid : b.Valid) (h : b.Mem t) : (s.toBits b).testBit (b.index t) = s.has b t := by
  induction b generalizing s t with
  | empty => simp at h
  | point => simp [has, index]
  | node v _ _ init last ihInit ihLast =>
    cases s with
    | none => simp [toBits]
    | all => simpa [toBits, has_all valid h] using index_lt valid h
    | bits n => simpa [toBits, has_bits valid h] using fun _ => index_lt valid h
    | pair s r =>
      rw [mem_node valid] at h
      obtain ⟨u, rfl, h⟩ | ⟨x, u, rfl, _, ne, h⟩ := h
      · simp [toBits, has, index, Tails.last, ihLast valid.2.1 h, Nat.not_le.2 (index_lt valid.2.1 h)]
      · simp [toBits, has, index, Tails.init, ne, ihInit valid.1 h, toBits_past_end valid.2.1]

@[simp] theorem has_pair :
    (pair s r).has (node v n table init last) (x :: t) = if x = v then r.has last t else s.has init (x :: t) := rfl

theorem lookUp_eq (valid : b.Valid) (h : b.Mem t) : s.lookUp b t = s.has b t := by
  fun_induction lookUp b s t with
  | case1 => exact (has_bits valid h).symm
  | case2 => rename_i ih; simpa using ih valid.2.1 (by simpa [Mem] using h)
  | case3 => rename_i ne ih; simpa [ne] using ih valid.1 (by simpa [Mem, ne] using h)
  | case4 => rfl

theorem has_join (valid : (node v n table init last).Valid) (h : (node v n table init last).Mem t) :
    (join (node v n table init last) s r).has (node v n table init last) t
      = (pair s r).has (node v n table init last) t := by
  unfold join
  split
  · cases t <;> simp [Mem] at h ⊢
  · cases t
    · simp [Mem] at h
    · rfl
  · split
    · rw [has_bits valid h, testBit_toBits valid h]
    · rfl

theorem has_inter (valid : b.Valid) (h : b.Mem t) : (inter b s r).has b t = (s.has b t && r.has b t) := by
  fun_induction inter b s r generalizing t with
  | case1 | case2 => simp
  | case3 | case4 => simp [has_all valid h]
  | case5 => simp [has_ofBits valid h, has_bits valid h]
  | case6 _ _ _ init last s r _ _ _ _ _ ihInit ihLast =>
    rw [has_join valid h]
    rw [mem_node valid] at h
    obtain ⟨u, rfl, h⟩ | ⟨x, u, rfl, _, ne, h⟩ := h
    · rw [has_pair]; simp [has, ihLast valid.2.1 h]
    · rw [has_pair]; simp [has, ne, ihInit valid.1 h]
  | case7 b s r _ _ _ _ _ notNode =>
    cases b with
    | empty => simp at h
    | point => cases s <;> cases r <;> simp_all [has, toBits]
    | node => exact (notNode _ _ _ _ _ rfl).elim

/-- The widening lemma. -/
theorem has_widen (valid : b.Valid) (h : b.Mem t) (short : b.slices ≤ v + 2) :
    (widen (v + 1) b s).has b t = s.has (b.narrow (v + 1)) (clip v t) := by
  fun_induction widen (v + 1) b s generalizing t with
  | case1 => simp
  | case2 => rw [has_all valid h, has_all (valid_narrow valid) (mem_narrow valid h short)]
  | case3 _ _ init last s _ _ ih =>
    rw [has_join valid h, narrow, if_pos rfl]
    rw [mem_node valid] at h
    obtain ⟨u, rfl, h⟩ | ⟨x, u, rfl, _, ne, h⟩ := h
    · obtain ⟨_, _, _, rfl⟩ := init_eq valid
      rw [has_pair, if_pos rfl, ih valid.2.1 h valid.2.2.last_slices]
      simp [has]
    · rw [has_pair, if_neg ne, clip_eq valid.1 h (Nat.le_of_eq valid.2.2.init_slices)]
  | case4 _ _ _ _ _ _ _ _ ne => rw [narrow, if_neg ne, clip_eq valid h (by simp at *; omega)]
  | case5 b _ _ _ notNode =>
    cases b with
    | node => exact (notNode _ _ _ _ _ rfl).elim
    | _ => simp_all [narrow]

end Tails

/-- The set is the tails of the block that are not in `Q`. -/
def AllBut (b : Block) (Q : List Nat → Prop) (s : Tails) : Prop :=
  ∀ t, b.Mem t → (s.has b t ↔ ¬ Q t)

/-- The shadow of the first `slices` slices: the tails that some clipping to one of those rows puts in `Q`. -/
def Shadow (Q : List Nat → Prop) (slices : Nat) (t : List Nat) : Prop :=
  ∃ j, j < slices ∧ Q (j :: clip j t)

variable {init last : Block} {v n : Nat} {table : Array Nat} {Q : List Nat → Prop} {s r : Tails}

theorem allBut_carry (valid : (node v n table init last).Valid) (safe : AllBut init.last (Shadow Q init.slices) s) :
    AllBut last (Shadow Q v) (s.carry v last) := by
  intro t h
  cases v with
  | zero => simp [Tails.carry, Tails.has_all valid.2.1 h, Shadow]
  | succ v =>
    obtain ⟨_, _, _, rfl⟩ := init_eq valid
    have short := valid.2.2.last_slices
    rw [Tails.carry, if_neg (by omega), Tails.has_widen valid.2.1 h short]
    refine (safe _ (mem_narrow valid.2.1 h short)).trans
      (not_congr (exists_congr fun j => and_congr_right fun lt => ?_))
    rw [clip_clip (Nat.le_of_lt_succ lt)]

theorem shadow_succ {t : List Nat} (valid : (node v n table init last).Valid) (h : last.Mem t) :
    Shadow Q (v + 1) t ↔ Shadow Q v t ∨ Q (v :: t) := by
  rw [Shadow, Nat.exists_lt_succ_right, clip_eq valid.2.1 h valid.2.2.last_slices, Shadow]

theorem allBut_inter (valid : (node v n table init last).Valid) (safe : AllBut last (Shadow Q v) s)
    (slice : AllBut last (fun t => Q (v :: t)) r) : AllBut last (Shadow Q (v + 1)) (.inter last s r) := by
  intro t h
  simp [Tails.has_inter valid.2.1 h, safe t h, slice t h, shadow_succ valid h]

end Chomp.Sweep
