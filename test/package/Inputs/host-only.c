// A program that has no target region. Its task calls entry points that libomptarget wraps.
int main(void) {
  int status = 1;
#pragma omp task shared(status) depend(out : status)
  status = 0;
#pragma omp taskwait
  return status;
}
