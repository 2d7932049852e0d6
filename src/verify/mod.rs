//! Checks what is stored by the definition, sharing no solving code with the sweep.
