import Lean
import Checked

/-!
# What a checked file rests on

Lean runs this once a file is compiled as the module `Checked`, and named by the variable CHECKED_FILE. It prints each
theorem of the file with its axioms. It fails if the file or this library has an axiom that docs/lean.md does not list,
or a definition whose running code could differ from what is proved.
-/

open Lean

namespace Chomp.Audit

def checked : Name := `Checked

def standardAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

/-- `native_decide` records each computation as a new axiom, and the place of that axiom is the tactic's own word. -/
def isFromNativeDecide (source : FileMap) (name : Name) : CoreM Bool := do
  let some { range, .. } ← findDeclarationRanges? name | return false
  let word := String.Pos.Raw.extract source.source (source.ofPosition range.pos) (source.ofPosition range.endPos)
  return word == "native_decide" && (← findModuleOf? name) == checked

def replacesCode (env : Environment) (constant : ConstantInfo) : Option String :=
  if constant.isUnsafe then some "unsafe"
  else if isExtern env constant.name then some "extern"
  else if (Compiler.getImplementedBy? env constant.name).isSome then some "implemented_by"
  else none

def audit (source : FileMap) : CoreM (Array String) := do
  let env ← getEnv
  let mut faults := #[]
  let mut theorems := #[]
  for module in env.header.moduleNames, data in env.header.moduleData do
    if [`Init, `Std, `Lean].contains module.getRoot then continue
    for constant in data.constants do
      let name := constant.name
      if let some word := replacesCode env constant then
        faults := faults.push s!"{name} is marked {word}, so the code that runs may not be the code that is proved"
      let mut axioms := #[]
      for used in ← collectAxioms name do
        if standardAxioms.contains used then axioms := axioms.push used.toString
        else if ← isFromNativeDecide source used then axioms := axioms.push "native_decide"
        else if used == ``sorryAx then faults := faults.push s!"{name} rests on sorry"
        else faults := faults.push s!"{name} rests on the axiom {used}, which the manual does not list"
      if module == checked && constant matches .thmInfo _ then
        if let some { range, .. } ← findDeclarationRanges? name then
          theorems := theorems.push (range.pos.line, privateToUserName name, (axioms.qsort (· < ·)).toList.eraseDups)
  if theorems.isEmpty then faults := faults.push "the file states no theorem"
  if faults.isEmpty then
    for (_, name, axioms) in theorems.qsort (·.1 < ·.1) do
      IO.println s!"proved {name}, from {if axioms.isEmpty then "no axiom" else ", ".intercalate axioms}"
  return faults

run_meta do
  let some file ← IO.getEnv "CHECKED_FILE" | throwError "CHECKED_FILE must name the file"
  let source := (← IO.FS.readFile file).crlfToLf.toFileMap
  let faults ← withTheReader Core.Context ({ · with maxHeartbeats := 0 }) (audit source)
  unless faults.isEmpty do throwError ("\n".intercalate (faults.toList.map (s!"{file}: {·}")))
