import Chomp

/-! Written by `chomp analyze --format lean`. To check it, run `scripts/prove.sh` on this file.

results/lean/Chomp/Game.lean defines the terms. A bite is (row, column), with the poison at (1, 1). -/

open Chomp

theorem board_10x42_bites : WinningBites (board 10 42) [(5, 36), (7, 30), (8, 26)] :=
  by native_decide

theorem board_10x42_outcome : ¬ IsP (board 10 42) :=
  mt board_10x42_bites.isP_iff.mp nofun
