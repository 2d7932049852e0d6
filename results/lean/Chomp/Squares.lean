import Chomp.Game

/-! # Positions as sets of squares, and what follows at once from the rules -/

namespace Chomp

variable {p q : Position} {row col : Nat} {bites : List (Nat × Nat)}

instance : Decidable (LongestFirst p) := inferInstanceAs (Decidable (p.Pairwise _))
instance : Decidable (HasSquare p row col) := inferInstanceAs (Decidable (_ ∧ _))
instance : Decidable (CanBite p row col) := inferInstanceAs (Decidable (_ ∧ _))

theorem bite_induction {motive : Position → Prop}
    (step : ∀ p, (∀ row col, CanBite p row col → motive (bite p row col)) → motive p) (p : Position) : motive p :=
  step p fun row col _ => bite_induction step (bite p row col)
termination_by p.sum
decreasing_by exact sum_bite_lt ‹CanBite p row col›.1

theorem isP_iff_no_win : IsP p ↔ ∀ row col, ¬ Wins p row col := by
  rw [IsP]
  simp [Wins]

theorem Wins.not_isP (h : Wins p row col) : ¬ IsP p :=
  fun isP => isP_iff_no_win.1 isP row col h

theorem WinningBites.isP_iff (h : WinningBites p bites) : IsP p ↔ bites = [] := by
  simp [isP_iff_no_win, h _ _, List.eq_nil_iff_forall_not_mem]

theorem hasSquare_board {height width : Nat} :
    HasSquare (board height width) row col ↔ 1 ≤ row ∧ row ≤ height ∧ 1 ≤ col ∧ col ≤ width := by
  grind [HasSquare, board]

theorem hasSquare_bite {r c : Nat} :
    HasSquare (bite p row col) r c ↔ HasSquare p r c ∧ ¬ (row ≤ r ∧ col ≤ c) := by
  have length (above i : Nat) : (p.take above ++ (p.drop above).map (min · (col - 1))).getD i 0
      = if i < above then p.getD i 0 else min (p.getD i 0) (col - 1) := by
    induction p generalizing above i with
    | nil => simp
    | cons x p ih =>
      match above, i with
      | 0, 0 | _ + 1, 0 => simp
      | 0, i + 1 => simpa using ih 0 i
      | above + 1, i + 1 => simpa using ih above i
  simp only [HasSquare, bite, length]
  split <;> omega

/-- Each has the square (r, c) exactly if the other has (c, r). -/
def Mirrors (p q : Position) : Prop :=
  ∀ r c, HasSquare p r c ↔ HasSquare q c r

theorem Mirrors.canBite (h : Mirrors p q) : CanBite p row col ↔ CanBite q col row := by
  simp only [CanBite, h row col, ne_eq, Prod.mk.injEq, and_comm]

theorem Mirrors.bite (h : Mirrors p q) : Mirrors (bite p row col) (bite q col row) := by
  intro r c
  simp only [hasSquare_bite, h r c, and_comm]

theorem Mirrors.isP (h : Mirrors p q) : IsP p ↔ IsP q := by
  induction p using bite_induction generalizing q with | step p ih
  rw [IsP, IsP]
  exact ⟨fun all r c can => mt (ih c r (h.canBite.2 can) h.bite).2 (all c r (h.canBite.2 can)),
    fun all r c can => mt (ih r c can h.bite).1 (all c r (h.canBite.1 can))⟩

theorem Mirrors.wins (h : Mirrors p q) : Wins p row col ↔ Wins q col row :=
  and_congr h.canBite h.bite.isP

theorem isP_of_same_squares (h : ∀ r c, HasSquare p r c ↔ HasSquare q r c) : IsP p ↔ IsP q := by
  induction p using bite_induction generalizing q with | step p ih
  have can (r c : Nat) : CanBite p r c ↔ CanBite q r c := by simp only [CanBite, h]
  have after (r c : Nat) (legal : CanBite p r c) : IsP (bite p r c) ↔ IsP (bite q r c) :=
    ih r c legal (by simp only [hasSquare_bite, h, implies_true])
  rw [IsP, IsP]
  exact forall_congr' fun r => forall_congr' fun c =>
    propext (can r c) ▸ imp_congr_right fun legal => not_congr (after r c legal)

theorem mirrors_mirror (sorted : LongestFirst p) : Mirrors p (mirror p) := by
  have column (c i : Nat) (hc : 1 ≤ c) : c ≤ p.getD i 0 ↔ i < p.countP (c ≤ ·) := by
    induction p generalizing i with
    | nil => simp; omega
    | cons x p ih =>
      obtain ⟨longest, sorted⟩ := List.pairwise_cons.1 sorted
      have (short : x < c) : p.countP (c ≤ ·) = 0 :=
        List.countP_eq_zero.2 fun y hy => by have := longest y hy; simp; omega
      cases i <;> simp only [List.getD_cons_zero, List.getD_cons_succ, ih sorted, List.countP_cons, decide_eq_true_eq]
        <;> split <;> omega
  intro r c
  have top : p.headD 0 = p.getD 0 0 := by cases p <;> rfl
  have := column c (r - 1)
  have := column c 0
  have length (hc : 1 ≤ c) : (mirror p).getD (c - 1) 0 = if c ≤ p.headD 0 then p.countP (c ≤ ·) else 0 := by
    rw [mirror, List.getD_eq_getElem?_getD, List.getElem?_map]
    split
    · rw [List.getElem?_range' (by omega)]; simp [show 1 + (c - 1) = c by omega]
    · rw [List.getElem?_eq_none (by rw [List.length_range']; omega)]; rfl
  unfold HasSquare
  split at length <;> omega

end Chomp
