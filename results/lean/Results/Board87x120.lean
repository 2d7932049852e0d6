import Chomp

/-! Written by `chomp analyze --format lean`. To check it, run `scripts/prove.sh` on this file.

results/lean/Chomp/Game.lean defines the terms. A bite is (row, column), with the poison at (1, 1). -/

open Chomp

-- 87x120 may have other winning bites.
theorem board_87x120_wins_2_5 : Wins (board 87 120) 2 5 :=
  by native_decide

theorem board_87x120_wins_3_4 : Wins (board 87 120) 3 4 :=
  by native_decide

theorem board_87x120_outcome : ¬ IsP (board 87 120) :=
  board_87x120_wins_2_5.not_isP
