import Chomp.Squares
import Chomp.Sweep.Leaves

/-! # The sweep agrees with the definition of P -/

namespace Chomp.Sweep

open Block Tails

variable {b init last : Block} {v n : Nat} {table : Array Nat} {t p : List Nat} {Q : List Nat → Prop}

/-- Every bite is in the first row or below it. -/
theorem no_move_cons : (∀ u, Move (v :: t) u → ¬ Q u) ↔ ¬ Shadow Q v t ∧ ∀ u, Move t u → ¬ Q (v :: u) := by
  refine ⟨fun h => ⟨fun ⟨j, lt, q⟩ => h (j :: _) (.inl ⟨lt, rfl⟩) q, fun u move => h (v :: u) (.inr ⟨rfl, move⟩)⟩, ?_⟩
  intro ⟨safe, below⟩ u move q
  match u, move with
  | j :: _, .inl ⟨lt, e⟩ => exact safe ⟨j, lt, e ▸ q⟩
  | _ :: u, .inr ⟨e, move⟩ => exact below u move (e ▸ q)

theorem solve_right {s : Tails} {sliceFollows : Bool} (valid : b.Valid) (hQ : Classifies b (s.has b ·) Q) :
    AllBut b Q (solve sliceFollows b s).others ∧
      (sliceFollows → AllBut b.last (Shadow Q b.slices) (solve sliceFollows b s).safe) := by
  fun_induction solve sliceFollows b s generalizing Q with
  | case1 b =>
    have dead (t) (h : b.Mem t) : ¬ Q t := by simp [hQ t h]
    exact ⟨fun t h => by simp [has_all valid h, dead t h],
      fun _ t h => by simpa [has_all (valid_last valid) h, Shadow] using fun j lt => dead _ (mem_first_rows valid h lt)⟩
  | case2 => simp [AllBut, Block.last]
  | case3 => exact (solveLeaf_right valid rfl hQ).imp_right fun safe _ => safe
  | case4 => exact (solveLeaf_right valid ‹_› hQ).imp_right fun safe _ => safe
  | case5 _ v n table init last s _ _ before safe slice =>
    rename_i ihInit ihLast
    have ⟨hBefore, hShadow⟩ := ihInit (Q := Q) valid.1 fun t h => by
      obtain ⟨x, u, rfl, ne, mem⟩ := mem_of_init valid h
      simpa only [has, if_neg ne] using hQ _ mem
    have hSafe : AllBut last (Shadow Q v) safe := allBut_carry valid (hShadow rfl)
    have hSlice : AllBut last (fun t => Q (v :: t)) slice := And.left <| ihLast valid.2.1 fun t h => by
      have := hQ (v :: t) (by simpa [Mem] using h)
      simpa only [has, if_true, no_move_cons, has_inter valid.2.1 h, Bool.and_eq_true, hSafe t h, and_assoc] using this
    refine ⟨fun t h => ?_, fun follows => by simpa [follows] using allBut_inter valid hSafe hSlice⟩
    rw [has_join valid h]
    rw [mem_node valid] at h
    obtain ⟨u, rfl, h⟩ | ⟨x, u, rfl, _, ne, h⟩ := h
    · simpa using hSlice u h
    · simpa [ne] using hBefore _ h

/-- The sweep lets a player eat the poison, and counts what is left as N. -/
def Losing (p : List Nat) : Prop := p.headD 0 ≠ 0 ∧ IsP p

theorem move_iff {u : List Nat} : Move t u ↔ ∃ above j, j < t.getD above 0 ∧ u = bite t (above + 1) (j + 1) := by
  induction t generalizing u with
  | nil => simp [Move]
  | cons x t ih =>
    constructor
    · intro move
      match u, move with
      | j :: _, .inl ⟨lt, e⟩ => exact ⟨0, j, lt, by simp [bite, e, clip]; omega⟩
      | _ :: _, .inr ⟨e, move⟩ =>
        obtain ⟨above, j, lt, rfl⟩ := ih.1 move
        exact ⟨above + 1, j, lt, by simp [bite, e]⟩
    · rintro ⟨_ | above, j, lt, rfl⟩
      · exact .inl ⟨by simp at lt ⊢; omega, by simp at lt; simp [clip, Nat.min_eq_right (Nat.le_of_lt lt)]⟩
      · exact .inr ⟨rfl, ih.2 ⟨above, j, lt, rfl⟩⟩

theorem losing_cons (hasPoison : v ≠ 0) : Losing (v :: t) ↔ ∀ u, Move (v :: t) u → ¬ Losing u := by
  have poison (above j : Nat) : (bite (v :: t) (above + 1) (j + 1)).headD 0 ≠ 0 ↔ (above + 1, j + 1) ≠ (1, 1) := by
    cases above <;> simp [bite, hasPoison]
  rw [Losing, IsP]
  constructor
  · intro ⟨_, isP⟩ u move ⟨left, q⟩
    obtain ⟨above, j, lt, rfl⟩ := move_iff.1 move
    exact isP _ _ ⟨⟨by omega, by omega, lt⟩, (poison above j).1 left⟩ q
  · refine fun h => ⟨hasPoison, fun row col can q => ?_⟩
    match row, col, can with
    | above + 1, j + 1, ⟨⟨_, _, lt⟩, spared⟩ =>
      exact h _ (move_iff.2 ⟨above, j, lt, rfl⟩) ⟨(poison above j).2 spared, q⟩

theorem solveTop_right {asked : List (List Nat)} (valid : b.Valid) :
    (∀ p ∈ (solveTop asked b).1, p.headD 0 < b.slices) ∧
    (∀ p ∈ asked, b.Mem p → (p ∈ (solveTop asked b).1 ↔ Losing p)) ∧
    AllBut b.last (Shadow Losing b.slices) (solveTop asked b).2 := by
  induction b with
  | empty | point => simp +contextual [solveTop, AllBut, Block.last, Losing]
  | node v n table init last ih =>
    rw [solveTop]
    split
    · subst v
      refine ⟨by simp, fun p _ h => ?_, fun t h => by simp [has_all valid.2.1 h, Shadow, Losing]⟩
      rw [mem_node valid] at h
      obtain ⟨u, rfl, _⟩ | ⟨_, _, _, _, _⟩ := h
      · simp [Losing]
      · omega
    have ⟨short, before, shadow⟩ := ih valid.1
    rw [valid.2.2.init_slices] at short
    have safe := allBut_carry valid shadow
    have slice := And.left <| solve_right (Q := fun t => Losing (v :: t)) (sliceFollows := false)
      (s := (solveTop asked init).2.carry v last) valid.2.1
      fun t h => (losing_cons ‹_›).trans (no_move_cons.trans (and_congr_left' (safe t h).symm))
    refine ⟨fun p h => ?_, fun p asks h => ?_, allBut_inter valid safe slice⟩
    · obtain h | h := List.mem_append.1 h
      · simp only [List.mem_filter, Bool.and_eq_true, beq_iff_eq] at h
        exact h.2.1 ▸ Nat.lt_succ_self _
      · exact Nat.lt_succ_of_lt (short p h)
    rw [mem_node valid] at h
    obtain ⟨u, rfl, h⟩ | ⟨x, u, rfl, _, ne, h⟩ := h
    · have fresh : v :: u ∉ (solveTop asked init).1 := fun old => Nat.lt_irrefl v (short _ old)
      simpa [asks, fresh, lookUp_eq valid.2.1 h] using not_congr (slice u h)
    · simp [ne, before _ asks h]

/-- **The sweep is right.** Of the positions that fit in a shape and have the poison, it finds exactly the P-positions.
A board is the shape whose rows are all equal. -/
theorem sweep_right {shape : List Nat} {asked : List (List Nat)} {width : Nat} (sorted : Fits width shape shape)
    (asks : p ∈ asked) (fits : Fits width p shape) (hasPoison : p.headD 0 ≠ 0) : p ∈ sweep shape asked ↔ IsP p :=
  ((solveTop_right (valid_ofShape sorted).1).2.1 p asks (mem_ofShape sorted fits).1).trans (and_iff_right hasPoison)

end Chomp.Sweep
