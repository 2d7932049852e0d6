import Chomp.Sweep.Program

/-! # Which tails a block holds, and in what order -/

namespace Chomp.Sweep

def clip (j : Nat) (t : List Nat) : List Nat := t.map (min · j)

@[simp] theorem clip_nil {j : Nat} : clip j [] = [] := rfl
@[simp] theorem clip_cons {j x : Nat} {t : List Nat} : clip j (x :: t) = min x j :: clip j t := rfl

theorem clip_clip {j k : Nat} {t : List Nat} (h : j ≤ k) : clip j (clip k t) = clip j t := by
  induction t <;> simp [*]

theorem clip_eq_self {j k : Nat} {t : List Nat} (clipped : clip j t = t) (h : j ≤ k) : clip k t = t := by
  induction t <;> simp_all; omega

/-- One bite, which may be the poison, turns the first tail into the second. -/
def Move : List Nat → List Nat → Prop
  | x :: t, y :: u => y < x ∧ u = clip y t ∨ y = x ∧ Move t u
  | _, _ => False

/-- No row is longer than the one above it, than the same row of the shape, or than `longest`. -/
def Fits : (longest : Nat) → (p shape : List Nat) → Bool
  | _, [], [] => true
  | longest, x :: t, cap :: caps => x ≤ longest && x ≤ cap && Fits x t caps
  | _, _, _ => false

namespace Block

def Mem : Block → List Nat → Prop
  | point, [] => True
  | node v _ _ init last, x :: t => if x = v then last.Mem t else init.Mem (x :: t)
  | _, _ => False

/-- How the two parts of a block belong together. -/
structure Parts (v size : Nat) (table : Array Nat) (init last : Block) : Prop where
  init_slices : init.slices = v
  last_slices : last.slices ≤ v + 1
  first : v = 0 → init = empty
  nested : v ≠ 0 → init.last = last.narrow v
  size_eq : size = init.size + last.size
  table_eq : ∃ leafSize, table = tableOf leafSize v init last

def Valid : Block → Prop
  | node v size table init last => init.Valid ∧ last.Valid ∧ Parts v size table init last
  | _ => True

variable {b init last : Block} {v n x j limit : Nat} {table : Array Nat} {t u : List Nat}

@[simp] theorem size_node : (node v n table init last).size = n := rfl
@[simp] theorem slices_node : (node v n table init last).slices = v + 1 := rfl
@[simp] theorem last_node : (node v n table init last).last = last := rfl
@[simp] theorem not_mem_empty : ¬ empty.Mem t := by simp [Mem]
@[simp] theorem mem_point : point.Mem t ↔ t = [] := by cases t <;> simp [Mem]

theorem head_lt (valid : b.Valid) (h : b.Mem (x :: t)) : x < b.slices := by
  induction b with
  | empty | point => simp at h
  | node v _ _ init last ih =>
    have := valid.2.2.init_slices
    rw [Mem] at h
    split at h
    · simp; omega
    · have := ih valid.1 h; simp; omega

/-- A tail of a block is in its last slice or before it. -/
theorem mem_node (valid : (node v n table init last).Valid) :
    (node v n table init last).Mem t ↔
      (∃ u, t = v :: u ∧ last.Mem u) ∨ ∃ x u, t = x :: u ∧ x < v ∧ x ≠ v ∧ init.Mem (x :: u) := by
  match t with
  | [] => simp [Mem]
  | x :: t =>
    have := valid.2.2.init_slices ▸ head_lt (x := x) (t := t) valid.1
    rw [Mem]
    grind

theorem index_lt (valid : b.Valid) (h : b.Mem t) : b.index t < b.size := by
  induction b generalizing t with
  | empty => simp at h
  | point => simp [index, size]
  | node v _ _ init last ihInit ihLast =>
    have := valid.2.2.size_eq
    rw [mem_node valid] at h
    obtain ⟨u, rfl, h⟩ | ⟨x, u, rfl, _, ne, h⟩ := h
    · have := ihLast valid.2.1 h; simp [index]; omega
    · have := ihInit valid.1 h; simp [index, ne]; omega

theorem clip_eq (valid : b.Valid) (h : b.Mem t) (short : b.slices ≤ j + 1) : clip j t = t := by
  induction b generalizing t with
  | empty | point => simp_all
  | node v _ _ init last ihInit ihLast =>
    have ⟨_, _, _, _, _, _⟩ := valid.2.2
    rw [slices_node] at short
    rw [mem_node valid] at h
    obtain ⟨u, rfl, h⟩ | ⟨x, u, rfl, _, _, h⟩ := h
    · simp [ihLast valid.2.1 h (by omega)]; omega
    · exact ihInit valid.1 h (by omega)

/-- The slice before the last is the last one, narrowed. -/
theorem init_eq (valid : (node (v + 1) n table init last).Valid) :
    ∃ n table earlier, init = node v n table earlier (last.narrow (v + 1)) := by
  have slices := valid.2.2.init_slices
  have nested := valid.2.2.nested (by omega)
  cases init <;> simp_all [Block.slices]

theorem mem_narrow (valid : b.Valid) (h : b.Mem t) (short : b.slices ≤ v + 2) : (b.narrow (v + 1)).Mem (clip v t) := by
  induction b generalizing t with
  | empty | point => simp_all [narrow]
  | node w _ _ init last _ ih =>
    rw [narrow]
    split
    · subst w
      rw [mem_node valid] at h
      obtain ⟨u, rfl, h⟩ | ⟨x, u, rfl, _, _, h⟩ := h
      · obtain ⟨_, _, _, rfl⟩ := init_eq valid
        simpa [Mem] using ih valid.2.1 h valid.2.2.last_slices
      · rwa [clip_eq valid.1 h (Nat.le_of_eq valid.2.2.init_slices)]
    · rwa [clip_eq valid h (by simp at *; omega)]

/-- A bite in the first row stays in the block, and leads to an earlier tail. -/
theorem mem_clip (valid : b.Valid) (h : b.Mem (x :: t)) (lt : j < x) :
    b.Mem (j :: clip j t) ∧ b.index (x :: t) < b.index (j :: clip j t) := by
  induction b generalizing x t with
  | empty | point => simp at h
  | node v _ _ init last ih =>
    rw [mem_node valid] at h
    obtain ⟨u, ⟨⟩, h⟩ | ⟨x, u, ⟨⟩, _, ne, h⟩ := h
    · obtain ⟨w, rfl⟩ : ∃ w, v = w + 1 := ⟨v - 1, by omega⟩
      have before : init.Mem (w :: clip w t) := by
        obtain ⟨_, _, _, rfl⟩ := init_eq valid
        simpa [Mem] using mem_narrow valid.2.1 h valid.2.2.last_slices
      have : init.Mem (j :: clip j t) := by
        by_cases e : j = w
        · exact e ▸ before
        · exact clip_clip (j := j) (k := w) (by omega) ▸ (ih valid.1 before (by omega)).1
      have bound := index_lt valid.2.1 h
      simp [Mem, index, Nat.ne_of_lt lt, this]; omega
    · simpa [Mem, index, ne, show j ≠ v by omega] using ih valid.1 h lt

/-- So does every bite. -/
theorem mem_move (valid : b.Valid) (h : b.Mem t) (move : Move t u) : b.Mem u ∧ b.index t < b.index u := by
  induction b generalizing t u with
  | empty | point => simp_all [Move]
  | node v _ _ init last ihInit ihLast =>
    match t, u, move with
    | x :: t, y :: u, .inl ⟨lt, e⟩ => exact e ▸ mem_clip valid h lt
    | x :: t, y :: u, move@(.inr ⟨e, below⟩) =>
      subst e
      simp only [Mem, index] at h ⊢
      split at h
      · simpa [*] using ihLast valid.2.1 h below
      · simpa [*] using ihInit (u := y :: u) valid.1 h (.inr ⟨rfl, below⟩)

theorem valid_last (valid : b.Valid) : b.last.Valid := by
  cases b
  case node => exact valid.2.1
  all_goals trivial

theorem mem_first_rows (valid : b.Valid) (h : b.last.Mem t) (lt : j < b.slices) : b.Mem (j :: clip j t) := by
  cases b with
  | empty | point => simp [slices] at lt
  | node v n table init last =>
    have top : (node v n table init last).Mem (v :: t) := by simpa [Mem] using h
    by_cases e : j = v
    · rwa [e, clip_eq valid.2.1 h valid.2.2.last_slices]
    · exact (mem_clip valid top (by simp at lt; omega)).1

theorem mem_of_init (valid : (node v n table init last).Valid) (h : init.Mem t) :
    ∃ x u, t = x :: u ∧ x ≠ v ∧ (node v n table init last).Mem t := by
  cases v with
  | zero => simp [valid.2.2.first rfl] at h
  | succ v =>
    obtain ⟨_, _, _, rfl⟩ := init_eq valid
    match t, h with
    | x :: u, h =>
      have ne : x ≠ v + 1 := Nat.ne_of_lt (head_lt valid.1 h)
      exact ⟨x, u, rfl, ne, by rwa [Mem, if_neg ne]⟩

theorem valid_narrow (valid : b.Valid) : (b.narrow v).Valid := by
  cases b <;> simp only [narrow, valid]
  split
  · exact valid.1
  · exact valid

theorem slices_narrow (valid : b.Valid) (short : b.slices ≤ v + 1) : (b.narrow v).slices ≤ v := by
  cases b with
  | empty | point => simp [narrow, slices]
  | node => have := valid.2.2.init_slices; rw [narrow]; split <;> simp at * <;> omega

@[simp] theorem slices_addRow : (b.addRow limit n).slices = n := by cases n <;> rfl

theorem valid_addRow (valid : b.Valid) (short : b.slices ≤ n) : (b.addRow limit n).Valid := by
  induction n generalizing b with
  | zero => trivial
  | succ v ih =>
    refine ⟨ih (valid_narrow valid) (slices_narrow valid short), valid, slices_addRow, short, ?_, ?_, rfl, _, rfl⟩
    all_goals cases v <;> simp [addRow]

theorem mem_addRow (valid : b.Valid) (short : b.slices ≤ n) (h : b.Mem t) (clipped : clip x t = t) (lt : x < n) :
    (b.addRow limit n).Mem (x :: t) := by
  have top : ∀ v, b.slices ≤ v + 1 → (b.addRow limit (v + 1)).Mem (v :: t) := by simp [addRow, Mem, h]
  obtain ⟨v, rfl⟩ : ∃ v, n = v + 1 := ⟨n - 1, by omega⟩
  by_cases e : x = v
  · exact e ▸ top x (e ▸ short)
  · exact clipped ▸ (mem_clip (valid_addRow valid short) (top v short) (by omega)).1

theorem valid_ofShape {shape : List Nat} (sorted : Fits n shape shape) :
    (ofShape limit shape).Valid ∧ (ofShape limit shape).slices ≤ n + 1 := by
  induction shape generalizing n with
  | nil => simp [ofShape, Valid, slices]
  | cons cap caps ih =>
    simp [Fits] at sorted
    exact ⟨valid_addRow (ih sorted.2).1 (ih sorted.2).2, by simp [ofShape, sorted.1]⟩

theorem mem_ofShape {shape : List Nat} (sorted : Fits n shape shape) (fits : Fits j t shape) :
    (ofShape limit shape).Mem t ∧ clip j t = t := by
  induction shape generalizing n j t with
  | nil => cases t <;> simp_all [Fits, ofShape]
  | cons cap caps ih =>
    cases t <;> simp [Fits] at sorted fits
    have ⟨mem, clipped⟩ := ih sorted.2 fits.2
    have ⟨valid, short⟩ := valid_ofShape (limit := limit) sorted.2
    refine ⟨mem_addRow valid short mem clipped (by omega), ?_⟩
    rw [clip_cons, Nat.min_eq_left fits.1.1, clip_eq_self clipped fits.1.1]

end Block

end Chomp.Sweep
