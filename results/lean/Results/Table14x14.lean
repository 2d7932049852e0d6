import Chomp

/-! Written by `chomp analyze --format lean`. To check it, run `scripts/prove.sh` on this file.

results/lean/Chomp/Game.lean defines the terms. A bite is (row, column), with the poison at (1, 1). -/

open Chomp

theorem board_1x1_bites : WinningBites (board 1 1) [] :=
  by decide +kernel

theorem board_1x1_outcome : IsP (board 1 1) :=
  board_1x1_bites.isP_iff.mpr rfl

theorem board_1x2_bites : WinningBites (board 1 2) [(1, 2)] :=
  by decide +kernel

theorem board_1x2_outcome : ¬ IsP (board 1 2) :=
  mt board_1x2_bites.isP_iff.mp nofun

theorem board_1x3_bites : WinningBites (board 1 3) [(1, 2)] :=
  by decide +kernel

theorem board_1x3_outcome : ¬ IsP (board 1 3) :=
  mt board_1x3_bites.isP_iff.mp nofun

theorem board_1x4_bites : WinningBites (board 1 4) [(1, 2)] :=
  by decide +kernel

theorem board_1x4_outcome : ¬ IsP (board 1 4) :=
  mt board_1x4_bites.isP_iff.mp nofun

theorem board_1x5_bites : WinningBites (board 1 5) [(1, 2)] :=
  by decide +kernel

theorem board_1x5_outcome : ¬ IsP (board 1 5) :=
  mt board_1x5_bites.isP_iff.mp nofun

theorem board_1x6_bites : WinningBites (board 1 6) [(1, 2)] :=
  by decide +kernel

theorem board_1x6_outcome : ¬ IsP (board 1 6) :=
  mt board_1x6_bites.isP_iff.mp nofun

theorem board_1x7_bites : WinningBites (board 1 7) [(1, 2)] :=
  by decide +kernel

theorem board_1x7_outcome : ¬ IsP (board 1 7) :=
  mt board_1x7_bites.isP_iff.mp nofun

theorem board_1x8_bites : WinningBites (board 1 8) [(1, 2)] :=
  by decide +kernel

theorem board_1x8_outcome : ¬ IsP (board 1 8) :=
  mt board_1x8_bites.isP_iff.mp nofun

theorem board_1x9_bites : WinningBites (board 1 9) [(1, 2)] :=
  by decide +kernel

theorem board_1x9_outcome : ¬ IsP (board 1 9) :=
  mt board_1x9_bites.isP_iff.mp nofun

theorem board_1x10_bites : WinningBites (board 1 10) [(1, 2)] :=
  by decide +kernel

theorem board_1x10_outcome : ¬ IsP (board 1 10) :=
  mt board_1x10_bites.isP_iff.mp nofun

theorem board_1x11_bites : WinningBites (board 1 11) [(1, 2)] :=
  by decide +kernel

theorem board_1x11_outcome : ¬ IsP (board 1 11) :=
  mt board_1x11_bites.isP_iff.mp nofun

theorem board_1x12_bites : WinningBites (board 1 12) [(1, 2)] :=
  by decide +kernel

theorem board_1x12_outcome : ¬ IsP (board 1 12) :=
  mt board_1x12_bites.isP_iff.mp nofun

theorem board_1x13_bites : WinningBites (board 1 13) [(1, 2)] :=
  by decide +kernel

theorem board_1x13_outcome : ¬ IsP (board 1 13) :=
  mt board_1x13_bites.isP_iff.mp nofun

theorem board_1x14_bites : WinningBites (board 1 14) [(1, 2)] :=
  by decide +kernel

theorem board_1x14_outcome : ¬ IsP (board 1 14) :=
  mt board_1x14_bites.isP_iff.mp nofun

theorem board_2x2_bites : WinningBites (board 2 2) [(2, 2)] :=
  by decide +kernel

theorem board_2x2_outcome : ¬ IsP (board 2 2) :=
  mt board_2x2_bites.isP_iff.mp nofun

theorem board_2x3_bites : WinningBites (board 2 3) [(2, 3)] :=
  by decide +kernel

theorem board_2x3_outcome : ¬ IsP (board 2 3) :=
  mt board_2x3_bites.isP_iff.mp nofun

theorem board_2x4_bites : WinningBites (board 2 4) [(2, 4)] :=
  by decide +kernel

theorem board_2x4_outcome : ¬ IsP (board 2 4) :=
  mt board_2x4_bites.isP_iff.mp nofun

theorem board_2x5_bites : WinningBites (board 2 5) [(2, 5)] :=
  by decide +kernel

theorem board_2x5_outcome : ¬ IsP (board 2 5) :=
  mt board_2x5_bites.isP_iff.mp nofun

theorem board_2x6_bites : WinningBites (board 2 6) [(2, 6)] :=
  by decide +kernel

theorem board_2x6_outcome : ¬ IsP (board 2 6) :=
  mt board_2x6_bites.isP_iff.mp nofun

theorem board_2x7_bites : WinningBites (board 2 7) [(2, 7)] :=
  by decide +kernel

theorem board_2x7_outcome : ¬ IsP (board 2 7) :=
  mt board_2x7_bites.isP_iff.mp nofun

theorem board_2x8_bites : WinningBites (board 2 8) [(2, 8)] :=
  by decide +kernel

theorem board_2x8_outcome : ¬ IsP (board 2 8) :=
  mt board_2x8_bites.isP_iff.mp nofun

theorem board_2x9_bites : WinningBites (board 2 9) [(2, 9)] :=
  by decide +kernel

theorem board_2x9_outcome : ¬ IsP (board 2 9) :=
  mt board_2x9_bites.isP_iff.mp nofun

theorem board_2x10_bites : WinningBites (board 2 10) [(2, 10)] :=
  by decide +kernel

theorem board_2x10_outcome : ¬ IsP (board 2 10) :=
  mt board_2x10_bites.isP_iff.mp nofun

theorem board_2x11_bites : WinningBites (board 2 11) [(2, 11)] :=
  by decide +kernel

theorem board_2x11_outcome : ¬ IsP (board 2 11) :=
  mt board_2x11_bites.isP_iff.mp nofun

theorem board_2x12_bites : WinningBites (board 2 12) [(2, 12)] :=
  by decide +kernel

theorem board_2x12_outcome : ¬ IsP (board 2 12) :=
  mt board_2x12_bites.isP_iff.mp nofun

theorem board_2x13_bites : WinningBites (board 2 13) [(2, 13)] :=
  by native_decide

theorem board_2x13_outcome : ¬ IsP (board 2 13) :=
  mt board_2x13_bites.isP_iff.mp nofun

theorem board_2x14_bites : WinningBites (board 2 14) [(2, 14)] :=
  by native_decide

theorem board_2x14_outcome : ¬ IsP (board 2 14) :=
  mt board_2x14_bites.isP_iff.mp nofun

theorem board_3x3_bites : WinningBites (board 3 3) [(2, 2)] :=
  by decide +kernel

theorem board_3x3_outcome : ¬ IsP (board 3 3) :=
  mt board_3x3_bites.isP_iff.mp nofun

theorem board_3x4_bites : WinningBites (board 3 4) [(2, 3)] :=
  by decide +kernel

theorem board_3x4_outcome : ¬ IsP (board 3 4) :=
  mt board_3x4_bites.isP_iff.mp nofun

theorem board_3x5_bites : WinningBites (board 3 5) [(3, 4)] :=
  by decide +kernel

theorem board_3x5_outcome : ¬ IsP (board 3 5) :=
  mt board_3x5_bites.isP_iff.mp nofun

theorem board_3x6_bites : WinningBites (board 3 6) [(2, 4)] :=
  by decide +kernel

theorem board_3x6_outcome : ¬ IsP (board 3 6) :=
  mt board_3x6_bites.isP_iff.mp nofun

theorem board_3x7_bites : WinningBites (board 3 7) [(3, 5)] :=
  by decide +kernel

theorem board_3x7_outcome : ¬ IsP (board 3 7) :=
  mt board_3x7_bites.isP_iff.mp nofun

theorem board_3x8_bites : WinningBites (board 3 8) [(2, 5)] :=
  by decide +kernel

theorem board_3x8_outcome : ¬ IsP (board 3 8) :=
  mt board_3x8_bites.isP_iff.mp nofun

theorem board_3x9_bites : WinningBites (board 3 9) [(3, 7)] :=
  by native_decide

theorem board_3x9_outcome : ¬ IsP (board 3 9) :=
  mt board_3x9_bites.isP_iff.mp nofun

theorem board_3x10_bites : WinningBites (board 3 10) [(2, 6)] :=
  by native_decide

theorem board_3x10_outcome : ¬ IsP (board 3 10) :=
  mt board_3x10_bites.isP_iff.mp nofun

theorem board_3x11_bites : WinningBites (board 3 11) [(2, 7)] :=
  by native_decide

theorem board_3x11_outcome : ¬ IsP (board 3 11) :=
  mt board_3x11_bites.isP_iff.mp nofun

theorem board_3x12_bites : WinningBites (board 3 12) [(3, 9)] :=
  by native_decide

theorem board_3x12_outcome : ¬ IsP (board 3 12) :=
  mt board_3x12_bites.isP_iff.mp nofun

theorem board_3x13_bites : WinningBites (board 3 13) [(2, 8)] :=
  by native_decide

theorem board_3x13_outcome : ¬ IsP (board 3 13) :=
  mt board_3x13_bites.isP_iff.mp nofun

theorem board_3x14_bites : WinningBites (board 3 14) [(3, 11)] :=
  by native_decide

theorem board_3x14_outcome : ¬ IsP (board 3 14) :=
  mt board_3x14_bites.isP_iff.mp nofun

theorem board_4x4_bites : WinningBites (board 4 4) [(2, 2)] :=
  by decide +kernel

theorem board_4x4_outcome : ¬ IsP (board 4 4) :=
  mt board_4x4_bites.isP_iff.mp nofun

theorem board_4x5_bites : WinningBites (board 4 5) [(3, 3)] :=
  by decide +kernel

theorem board_4x5_outcome : ¬ IsP (board 4 5) :=
  mt board_4x5_bites.isP_iff.mp nofun

theorem board_4x6_bites : WinningBites (board 4 6) [(2, 3)] :=
  by decide +kernel

theorem board_4x6_outcome : ¬ IsP (board 4 6) :=
  mt board_4x6_bites.isP_iff.mp nofun

theorem board_4x7_bites : WinningBites (board 4 7) [(3, 4)] :=
  by native_decide

theorem board_4x7_outcome : ¬ IsP (board 4 7) :=
  mt board_4x7_bites.isP_iff.mp nofun

theorem board_4x8_bites : WinningBites (board 4 8) [(2, 4)] :=
  by native_decide

theorem board_4x8_outcome : ¬ IsP (board 4 8) :=
  mt board_4x8_bites.isP_iff.mp nofun

theorem board_4x9_bites : WinningBites (board 4 9) [(4, 8)] :=
  by native_decide

theorem board_4x9_outcome : ¬ IsP (board 4 9) :=
  mt board_4x9_bites.isP_iff.mp nofun

theorem board_4x10_bites : WinningBites (board 4 10) [(3, 6)] :=
  by native_decide

theorem board_4x10_outcome : ¬ IsP (board 4 10) :=
  mt board_4x10_bites.isP_iff.mp nofun

theorem board_4x11_bites : WinningBites (board 4 11) [(2, 5)] :=
  by native_decide

theorem board_4x11_outcome : ¬ IsP (board 4 11) :=
  mt board_4x11_bites.isP_iff.mp nofun

theorem board_4x12_bites : WinningBites (board 4 12) [(2, 6)] :=
  by native_decide

theorem board_4x12_outcome : ¬ IsP (board 4 12) :=
  mt board_4x12_bites.isP_iff.mp nofun

theorem board_4x13_bites : WinningBites (board 4 13) [(3, 7)] :=
  by native_decide

theorem board_4x13_outcome : ¬ IsP (board 4 13) :=
  mt board_4x13_bites.isP_iff.mp nofun

theorem board_4x14_bites : WinningBites (board 4 14) [(3, 8)] :=
  by native_decide

theorem board_4x14_outcome : ¬ IsP (board 4 14) :=
  mt board_4x14_bites.isP_iff.mp nofun

theorem board_5x5_bites : WinningBites (board 5 5) [(2, 2)] :=
  by native_decide

theorem board_5x5_outcome : ¬ IsP (board 5 5) :=
  mt board_5x5_bites.isP_iff.mp nofun

theorem board_5x6_bites : WinningBites (board 5 6) [(3, 4)] :=
  by native_decide

theorem board_5x6_outcome : ¬ IsP (board 5 6) :=
  mt board_5x6_bites.isP_iff.mp nofun

theorem board_5x7_bites : WinningBites (board 5 7) [(2, 3)] :=
  by native_decide

theorem board_5x7_outcome : ¬ IsP (board 5 7) :=
  mt board_5x7_bites.isP_iff.mp nofun

theorem board_5x8_bites : WinningBites (board 5 8) [(5, 7)] :=
  by native_decide

theorem board_5x8_outcome : ¬ IsP (board 5 8) :=
  mt board_5x8_bites.isP_iff.mp nofun

theorem board_5x9_bites : WinningBites (board 5 9) [(3, 6)] :=
  by native_decide

theorem board_5x9_outcome : ¬ IsP (board 5 9) :=
  mt board_5x9_bites.isP_iff.mp nofun

theorem board_5x10_bites : WinningBites (board 5 10) [(2, 4)] :=
  by native_decide

theorem board_5x10_outcome : ¬ IsP (board 5 10) :=
  mt board_5x10_bites.isP_iff.mp nofun

theorem board_5x11_bites : WinningBites (board 5 11) [(5, 10)] :=
  by native_decide

theorem board_5x11_outcome : ¬ IsP (board 5 11) :=
  mt board_5x11_bites.isP_iff.mp nofun

theorem board_5x12_bites : WinningBites (board 5 12) [(5, 11)] :=
  by native_decide

theorem board_5x12_outcome : ¬ IsP (board 5 12) :=
  mt board_5x12_bites.isP_iff.mp nofun

theorem board_5x13_bites : WinningBites (board 5 13) [(4, 10)] :=
  by native_decide

theorem board_5x13_outcome : ¬ IsP (board 5 13) :=
  mt board_5x13_bites.isP_iff.mp nofun

theorem board_5x14_bites : WinningBites (board 5 14) [(2, 5)] :=
  by native_decide

theorem board_5x14_outcome : ¬ IsP (board 5 14) :=
  mt board_5x14_bites.isP_iff.mp nofun

theorem board_6x6_bites : WinningBites (board 6 6) [(2, 2)] :=
  by native_decide

theorem board_6x6_outcome : ¬ IsP (board 6 6) :=
  mt board_6x6_bites.isP_iff.mp nofun

theorem board_6x7_bites : WinningBites (board 6 7) [(5, 5)] :=
  by native_decide

theorem board_6x7_outcome : ¬ IsP (board 6 7) :=
  mt board_6x7_bites.isP_iff.mp nofun

theorem board_6x8_bites : WinningBites (board 6 8) [(3, 4)] :=
  by native_decide

theorem board_6x8_outcome : ¬ IsP (board 6 8) :=
  mt board_6x8_bites.isP_iff.mp nofun

theorem board_6x9_bites : WinningBites (board 6 9) [(2, 3)] :=
  by native_decide

theorem board_6x9_outcome : ¬ IsP (board 6 9) :=
  mt board_6x9_bites.isP_iff.mp nofun

theorem board_6x10_bites : WinningBites (board 6 10) [(3, 5)] :=
  by native_decide

theorem board_6x10_outcome : ¬ IsP (board 6 10) :=
  mt board_6x10_bites.isP_iff.mp nofun

theorem board_6x11_bites : WinningBites (board 6 11) [(6, 11)] :=
  by native_decide

theorem board_6x11_outcome : ¬ IsP (board 6 11) :=
  mt board_6x11_bites.isP_iff.mp nofun

theorem board_6x12_bites : WinningBites (board 6 12) [(2, 4)] :=
  by native_decide

theorem board_6x12_outcome : ¬ IsP (board 6 12) :=
  mt board_6x12_bites.isP_iff.mp nofun

theorem board_6x13_bites : WinningBites (board 6 13) [(4, 12), (5, 9)] :=
  by native_decide

theorem board_6x13_outcome : ¬ IsP (board 6 13) :=
  mt board_6x13_bites.isP_iff.mp nofun

theorem board_6x14_bites : WinningBites (board 6 14) [(3, 6)] :=
  by native_decide

theorem board_6x14_outcome : ¬ IsP (board 6 14) :=
  mt board_6x14_bites.isP_iff.mp nofun

theorem board_7x7_bites : WinningBites (board 7 7) [(2, 2)] :=
  by native_decide

theorem board_7x7_outcome : ¬ IsP (board 7 7) :=
  mt board_7x7_bites.isP_iff.mp nofun

theorem board_7x8_bites : WinningBites (board 7 8) [(3, 3)] :=
  by native_decide

theorem board_7x8_outcome : ¬ IsP (board 7 8) :=
  mt board_7x8_bites.isP_iff.mp nofun

theorem board_7x9_bites : WinningBites (board 7 9) [(3, 4)] :=
  by native_decide

theorem board_7x9_outcome : ¬ IsP (board 7 9) :=
  mt board_7x9_bites.isP_iff.mp nofun

theorem board_7x10_bites : WinningBites (board 7 10) [(2, 3)] :=
  by native_decide

theorem board_7x10_outcome : ¬ IsP (board 7 10) :=
  mt board_7x10_bites.isP_iff.mp nofun

theorem board_7x11_bites : WinningBites (board 7 11) [(5, 7)] :=
  by native_decide

theorem board_7x11_outcome : ¬ IsP (board 7 11) :=
  mt board_7x11_bites.isP_iff.mp nofun

theorem board_7x12_bites : WinningBites (board 7 12) [(3, 6)] :=
  by native_decide

theorem board_7x12_outcome : ¬ IsP (board 7 12) :=
  mt board_7x12_bites.isP_iff.mp nofun

theorem board_7x13_bites : WinningBites (board 7 13) [(6, 11)] :=
  by native_decide

theorem board_7x13_outcome : ¬ IsP (board 7 13) :=
  mt board_7x13_bites.isP_iff.mp nofun

theorem board_7x14_bites : WinningBites (board 7 14) [(6, 4)] :=
  by native_decide

theorem board_7x14_outcome : ¬ IsP (board 7 14) :=
  mt board_7x14_bites.isP_iff.mp nofun

theorem board_8x8_bites : WinningBites (board 8 8) [(2, 2)] :=
  by native_decide

theorem board_8x8_outcome : ¬ IsP (board 8 8) :=
  mt board_8x8_bites.isP_iff.mp nofun

theorem board_8x9_bites : WinningBites (board 8 9) [(6, 7)] :=
  by native_decide

theorem board_8x9_outcome : ¬ IsP (board 8 9) :=
  mt board_8x9_bites.isP_iff.mp nofun

theorem board_8x10_bites : WinningBites (board 8 10) [(4, 9), (5, 6)] :=
  by native_decide

theorem board_8x10_outcome : ¬ IsP (board 8 10) :=
  mt board_8x10_bites.isP_iff.mp nofun

theorem board_8x11_bites : WinningBites (board 8 11) [(4, 6)] :=
  by native_decide

theorem board_8x11_outcome : ¬ IsP (board 8 11) :=
  mt board_8x11_bites.isP_iff.mp nofun

theorem board_8x12_bites : WinningBites (board 8 12) [(2, 3)] :=
  by native_decide

theorem board_8x12_outcome : ¬ IsP (board 8 12) :=
  mt board_8x12_bites.isP_iff.mp nofun

theorem board_8x13_bites : WinningBites (board 8 13) [(7, 6)] :=
  by native_decide

theorem board_8x13_outcome : ¬ IsP (board 8 13) :=
  mt board_8x13_bites.isP_iff.mp nofun

theorem board_8x14_bites : WinningBites (board 8 14) [(7, 11)] :=
  by native_decide

theorem board_8x14_outcome : ¬ IsP (board 8 14) :=
  mt board_8x14_bites.isP_iff.mp nofun

theorem board_9x9_bites : WinningBites (board 9 9) [(2, 2)] :=
  by native_decide

theorem board_9x9_outcome : ¬ IsP (board 9 9) :=
  mt board_9x9_bites.isP_iff.mp nofun

theorem board_9x10_bites : WinningBites (board 9 10) [(7, 8), (9, 5)] :=
  by native_decide

theorem board_9x10_outcome : ¬ IsP (board 9 10) :=
  mt board_9x10_bites.isP_iff.mp nofun

theorem board_9x11_bites : WinningBites (board 9 11) [(5, 4)] :=
  by native_decide

theorem board_9x11_outcome : ¬ IsP (board 9 11) :=
  mt board_9x11_bites.isP_iff.mp nofun

theorem board_9x12_bites : WinningBites (board 9 12) [(7, 9)] :=
  by native_decide

theorem board_9x12_outcome : ¬ IsP (board 9 12) :=
  mt board_9x12_bites.isP_iff.mp nofun

theorem board_9x13_bites : WinningBites (board 9 13) [(2, 3)] :=
  by native_decide

theorem board_9x13_outcome : ¬ IsP (board 9 13) :=
  mt board_9x13_bites.isP_iff.mp nofun

theorem board_9x14_bites : WinningBites (board 9 14) [(4, 5)] :=
  by native_decide

theorem board_9x14_outcome : ¬ IsP (board 9 14) :=
  mt board_9x14_bites.isP_iff.mp nofun

theorem board_10x10_bites : WinningBites (board 10 10) [(2, 2)] :=
  by native_decide

theorem board_10x10_outcome : ¬ IsP (board 10 10) :=
  mt board_10x10_bites.isP_iff.mp nofun

theorem board_10x11_bites : WinningBites (board 10 11) [(3, 3)] :=
  by native_decide

theorem board_10x11_outcome : ¬ IsP (board 10 11) :=
  mt board_10x11_bites.isP_iff.mp nofun

theorem board_10x12_bites : WinningBites (board 10 12) [(2, 5)] :=
  by native_decide

theorem board_10x12_outcome : ¬ IsP (board 10 12) :=
  mt board_10x12_bites.isP_iff.mp nofun

theorem board_10x13_bites : WinningBites (board 10 13) [(3, 4)] :=
  by native_decide

theorem board_10x13_outcome : ¬ IsP (board 10 13) :=
  mt board_10x13_bites.isP_iff.mp nofun

theorem board_10x14_bites : WinningBites (board 10 14) [(5, 13), (7, 9)] :=
  by native_decide

theorem board_10x14_outcome : ¬ IsP (board 10 14) :=
  mt board_10x14_bites.isP_iff.mp nofun

theorem board_11x11_bites : WinningBites (board 11 11) [(2, 2)] :=
  by native_decide

theorem board_11x11_outcome : ¬ IsP (board 11 11) :=
  mt board_11x11_bites.isP_iff.mp nofun

theorem board_11x12_bites : WinningBites (board 11 12) [(9, 9)] :=
  by native_decide

theorem board_11x12_outcome : ¬ IsP (board 11 12) :=
  mt board_11x12_bites.isP_iff.mp nofun

theorem board_11x13_bites : WinningBites (board 11 13) [(5, 6)] :=
  by native_decide

theorem board_11x13_outcome : ¬ IsP (board 11 13) :=
  mt board_11x13_bites.isP_iff.mp nofun

theorem board_11x14_bites : WinningBites (board 11 14) [(9, 8)] :=
  by native_decide

theorem board_11x14_outcome : ¬ IsP (board 11 14) :=
  mt board_11x14_bites.isP_iff.mp nofun

theorem board_12x12_bites : WinningBites (board 12 12) [(2, 2)] :=
  by native_decide

theorem board_12x12_outcome : ¬ IsP (board 12 12) :=
  mt board_12x12_bites.isP_iff.mp nofun

theorem board_12x13_bites : WinningBites (board 12 13) [(10, 11), (11, 9)] :=
  by native_decide

theorem board_12x13_outcome : ¬ IsP (board 12 13) :=
  mt board_12x13_bites.isP_iff.mp nofun

theorem board_12x14_bites : WinningBites (board 12 14) [(5, 6)] :=
  by native_decide

theorem board_12x14_outcome : ¬ IsP (board 12 14) :=
  mt board_12x14_bites.isP_iff.mp nofun

theorem board_13x13_bites : WinningBites (board 13 13) [(2, 2)] :=
  by native_decide

theorem board_13x13_outcome : ¬ IsP (board 13 13) :=
  mt board_13x13_bites.isP_iff.mp nofun

theorem board_13x14_bites : WinningBites (board 13 14) [(3, 3)] :=
  by native_decide

theorem board_13x14_outcome : ¬ IsP (board 13 14) :=
  mt board_13x14_bites.isP_iff.mp nofun

theorem board_14x14_bites : WinningBites (board 14 14) [(2, 2)] :=
  by native_decide

theorem board_14x14_outcome : ¬ IsP (board 14 14) :=
  mt board_14x14_bites.isP_iff.mp nofun
