// A shared library with an image of its own.
void offload(void) {
#pragma omp target
  {
  }
}
