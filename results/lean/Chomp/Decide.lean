import Chomp.Sweep.Correct

/-!
# Deciding a statement by the sweep

With these instances, `native_decide` settles `IsP`, `Wins` and `WinningBites`, each by one sweep. `Wins` sweeps only
what the bite leaves.
-/

namespace Chomp

open Sweep

variable {p q : Position} {row col : Nat} {bites : List (Nat × Nat)}

def allBites (p : Position) : List (Nat × Nat) :=
  let squares := (List.range' 1 p.length).flatMap fun row => (List.range' 1 (p.getD (row - 1) 0)).map (row, ·)
  squares.filter (· ≠ (1, 1))

theorem mem_allBites : (row, col) ∈ allBites p ↔ CanBite p row col := by
  have (past : p.length ≤ row - 1) : p.getD (row - 1) 0 = 0 := by simp [past]
  have pair (r c : Nat) : (r, c) = (row, col) ↔ r = row ∧ c = col := Prod.ext_iff
  simp only [allBites, CanBite, HasSquare, List.mem_filter, List.mem_flatMap, List.mem_map, List.mem_range'_1, pair]
  refine and_congr ⟨?_, fun _ => ⟨row, by omega, col, by omega, rfl, rfl⟩⟩ decide_eq_true_iff
  rintro ⟨_, _, _, _, rfl, rfl⟩
  omega

/-- The definition as a program. It serves only lists that are not positions, which the sweep cannot take. -/
def isPSlowly (p : Position) : Bool :=
  (allBites p).attach.all fun ⟨(row, col), _⟩ => !isPSlowly (bite p row col)
termination_by p.sum
decreasing_by exact sum_bite_lt (mem_allBites.1 ‹_›).1

theorem isPSlowly_right : isPSlowly p ↔ IsP p := by
  induction p using bite_induction with | step p ih
  rw [isPSlowly, IsP]
  simp +contextual [mem_allBites, ← ih]

/-- The P-positions among those asked about. -/
def findP (shape : Position) (asked : List Position) : List Position :=
  let width := shape.headD 0
  if Fits width shape shape && asked.all fun p => Fits width p shape && p.headD 0 != 0 then sweep shape asked
  else asked.filter isPSlowly

theorem findP_right {shape : Position} {asked : List Position} (asks : p ∈ asked) : p ∈ findP shape asked ↔ IsP p := by
  simp only [findP]
  split
  · rename_i h
    simp only [Bool.and_eq_true, List.all_eq_true, bne_iff_ne] at h
    exact sweep_right h.1 asks (h.2 p asks).1 (h.2 p asks).2
  · simp [asks, isPSlowly_right]

def findWins (p : Position) : List (Nat × Nat) :=
  let found := findP p ((allBites p).map fun (row, col) => bite p row col)
  (allBites p).filter fun (row, col) => bite p row col ∈ found

theorem findWins_right : WinningBites p (findWins p) := by
  intro row col
  simp only [findWins, List.mem_filter, mem_allBites, decide_eq_true_eq]
  refine and_congr_right fun can => (findP_right ?_).symm
  exact List.mem_map.2 ⟨(row, col), mem_allBites.2 can, rfl⟩

/-- Each row is a level of the recursion, so a tall position is swept as its mirror image. -/
abbrev IsTall (p : Position) : Prop := p.headD 0 < p.length ∧ LongestFirst p

def isP (p : Position) : Bool :=
  let turned := if IsTall p then mirror p else p
  turned ∈ findP turned [turned]

theorem isP_right : isP p ↔ IsP p := by
  simp only [isP, decide_eq_true_eq, findP_right (List.mem_singleton_self _)]
  split
  · exact (mirrors_mirror ‹IsTall p›.2).isP.symm
  · rfl

/-- Every winning bite. Try `#eval winningBites (board 8 10)`. -/
def winningBites (p : Position) : List (Nat × Nat) :=
  if IsTall p then (findWins (mirror p)).map Prod.swap else findWins p

theorem winningBites_right : WinningBites p (winningBites p) := by
  unfold winningBites
  split
  · intro row col
    rw [(mirrors_mirror ‹IsTall p›.2).wins, findWins_right col row, List.mem_map]
    exact ⟨fun h => ⟨_, h, rfl⟩, by rintro ⟨_, h, ⟨⟩⟩; exact h⟩
  · exact findWins_right

instance : Decidable (IsP p) := decidable_of_iff _ isP_right

instance : Decidable (Wins p row col) := inferInstanceAs (Decidable (_ ∧ _))

instance : Decidable (WinningBites p bites) :=
  let found := winningBites p
  decidable_of_iff ((∀ b ∈ found, b ∈ bites) ∧ ∀ b ∈ bites, b ∈ found) <| by
    simp only [WinningBites, winningBites_right _ _, Prod.forall, iff_def, forall_and, found]

end Chomp
