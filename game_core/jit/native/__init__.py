"""Rules as machine code. This is the only package that imports numba, and it extends numba's compiler."""
