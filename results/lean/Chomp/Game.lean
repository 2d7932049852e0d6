/-!
# The rules of Chomp

Players take turns biting a square off a bar, with everything below and right of it. Whoever eats the poisoned
top-left square loses. Rows and columns are counted from 1, so the poison is (1, 1).

Every result is stated in the terms of this file alone.
-/

namespace Chomp

/-- What is left of the bar, as the lengths of its rows from the top. A row that is eaten whole stays, with length 0. -/
abbrev Position := List Nat

/-- The full rectangle. -/
def board (height width : Nat) : Position :=
  List.replicate height width

/-- No row is longer than one above it, as in every position that play can reach. -/
def LongestFirst (p : Position) : Prop :=
  p.Pairwise (· ≥ ·)

/-- The mirror image in the diagonal through the poison: its rows are the columns of `p`. -/
def mirror (p : Position) : Position :=
  (List.range' 1 (p.headD 0)).map fun col => p.countP (col ≤ ·)

/-- The square is still there. Lean counts the items of a list from 0, and `getD` gives 0 past its end. -/
def HasSquare (p : Position) (row col : Nat) : Prop :=
  1 ≤ row ∧ 1 ≤ col ∧ col ≤ p.getD (row - 1) 0

/-- A player may bite any square but the poison. One who has no such bite must eat the poison, and so has lost. -/
def CanBite (p : Position) (row col : Nat) : Prop :=
  HasSquare p row col ∧ (row, col) ≠ (1, 1)

/-- What a bite leaves: the rows above it stay, and each other row is cut to at most `col - 1` squares. -/
def bite (p : Position) (row col : Nat) : Position :=
  p.take (row - 1) ++ (p.drop (row - 1)).map (min · (col - 1))

/-- Every bite eats something, so the game ends. Lean asks for this before it accepts `IsP`. -/
theorem sum_bite_lt {p : Position} {row col : Nat} (h : HasSquare p row col) : (bite p row col).sum < p.sum := by
  have cut (rows : List Nat) : (rows.map (min · (col - 1))).sum ≤ rows.sum := by induction rows <;> grind
  unfold HasSquare bite at *
  generalize row - 1 = above at *
  induction p generalizing above <;> cases above <;> grind

/-- A P-position is one that the player to move loses: no bite leaves a P-position. Any other is an N-position. -/
def IsP (p : Position) : Prop :=
  ∀ row col, CanBite p row col → ¬ IsP (bite p row col)
termination_by p.sum
decreasing_by exact sum_bite_lt ‹CanBite p row col›.1

/-- A bite wins if it leaves a P-position. -/
def Wins (p : Position) (row col : Nat) : Prop :=
  CanBite p row col ∧ IsP (bite p row col)

/-- These bites win, and no other does. -/
def WinningBites (p : Position) (bites : List (Nat × Nat)) : Prop :=
  ∀ row col, Wins p row col ↔ (row, col) ∈ bites

end Chomp
