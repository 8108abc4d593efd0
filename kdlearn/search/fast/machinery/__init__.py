"""What the kernels need from the compiler. Nothing here is about neighbours."""

# How many numbers are worked on at once.
LANES = 16
