import Chomp.Squares

/-! # The classic theorems, for all sizes -/

namespace Chomp

/-- Two rows are P exactly when the top row is one square longer than the other. -/
theorem two_rows {top bottom : Nat} (hasPoison : 1 ≤ top) (sorted : bottom ≤ top) :
    IsP [top, bottom] ↔ top = bottom + 1 := by
  induction squares : top + bottom using Nat.strongRecOn generalizing top bottom with | ind _ ih
  have smaller (a b : Nat) (h : a + b < top + bottom) := @ih (a + b) (squares ▸ h) a b
  rw [IsP]
  constructor
  · intro loses
    have inTop := loses 1 (bottom + 2)
    have inBottom := loses 2 top
    have := smaller (min top (bottom + 1)) bottom
    have := smaller top (min bottom (top - 1))
    simp [CanBite, HasSquare, bite] at inTop inBottom
    grind
  · intro _ row col can
    match row with
    | 0 | _ + 3 => simp [CanBite, HasSquare] at can <;> omega
    | 1 =>
      have := smaller (min top (col - 1)) (min bottom (col - 1))
      simp [CanBite, HasSquare, bite] at can ⊢
      grind
    | 2 =>
      have := smaller top (min bottom (col - 1))
      simp [CanBite, HasSquare, bite] at can ⊢
      grind

/-- One row and one column of equal length are P: answer each bite with its mirror image. -/
theorem equal_arms {p : Position} {arm : Nat}
    (shape : ∀ r c, HasSquare p r c ↔ 1 ≤ r ∧ r ≤ arm ∧ 1 ≤ c ∧ c ≤ arm ∧ (r = 1 ∨ c = 1)) : IsP p := by
  induction arm using Nat.strongRecOn generalizing p with | ind arm ih
  rw [IsP]
  intro row col can
  simp only [CanBite, shape, ne_eq, Prod.mk.injEq] at can
  refine Wins.not_isP (row := col) (col := row) ⟨?_, ih (row + col - 2) (by omega) fun r c => ?_⟩
  all_goals simp only [CanBite, hasSquare_bite, shape, ne_eq, Prod.mk.injEq]; omega

/-- The bite (2, 2) wins every square board from 2x2 on. -/
theorem square_boards {side : Nat} (h : 2 ≤ side) : Wins (board side side) 2 2 := by
  refine ⟨⟨hasSquare_board.2 (by omega), by decide⟩, equal_arms (arm := side) fun r c => ?_⟩
  simp only [hasSquare_bite, hasSquare_board]
  omega

/-- The first player wins every board but 1x1: either the far corner wins, or the reply to it does as a first move. -/
theorem strategy_stealing {height width : Nat} (h : 2 ≤ height * width) : ¬ IsP (board height width) := by
  have : 1 ≤ height ∧ 1 ≤ width ∧ (height, width) ≠ (1, 1) := by
    refine ⟨Nat.pos_of_ne_zero ?_, Nat.pos_of_ne_zero ?_, ?_⟩ <;> intro small <;> simp_all
  intro loses
  rw [IsP] at loses
  apply loses height width ⟨hasSquare_board.2 (by omega), this.2.2⟩
  rw [IsP]
  intro row col ⟨reply, notPoison⟩
  have stolen := (hasSquare_bite.1 reply).1
  refine mt (isP_of_same_squares fun r c => ?_).1 (loses row col ⟨stolen, notPoison⟩)
  simp only [hasSquare_bite, hasSquare_board] at stolen ⊢
  omega

/-- A position and its mirror image have one outcome. -/
theorem mirror_outcome {p : Position} (sorted : LongestFirst p) : IsP (mirror p) ↔ IsP p :=
  (mirrors_mirror sorted).isP.symm

/-- Their winning bites are mirror images too. -/
theorem mirror_wins {p : Position} {row col : Nat} (sorted : LongestFirst p) :
    Wins (mirror p) col row ↔ Wins p row col :=
  (mirrors_mirror sorted).wins.symm

end Chomp
