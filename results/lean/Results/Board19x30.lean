import Chomp

/-! Written by `chomp analyze --format lean`. To check it, run `scripts/prove.sh` on this file.

results/lean/Chomp/Game.lean defines the terms. A bite is (row, column), with the poison at (1, 1). -/

open Chomp

-- 19x30 may have other winning bites.
theorem board_19x30_wins_4_6 : Wins (board 19 30) 4 6 :=
  by native_decide

theorem board_19x30_wins_5_5 : Wins (board 19 30) 5 5 :=
  by native_decide

theorem board_19x30_outcome : ¬ IsP (board 19 30) :=
  board_19x30_wins_4_6.not_isP
