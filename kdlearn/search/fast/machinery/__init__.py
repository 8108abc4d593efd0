"""What the kernels need from the compiler. Nothing here is about neighbours."""
