// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Heat diffusion on a square grid whose rows are shared out among MPI ranks, with a GPU for each
// rank. The grid stays on the GPUs; only the rows at the borders between ranks move.
//
//   mpirun -n 4 ./stencil [POINTS_ON_A_SIDE [STEPS]]
#include <math.h>
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// One rank's rows of the grid, with a halo row above and below and a zero at each end of a row.
struct strip {
  long first_row, rows, width;
  int above, below; // the neighbouring ranks
  double *now, *next;
};

static void stop(const char *message) {
  fprintf(stderr, "stencil: %s\n", message);
  MPI_Abort(MPI_COMM_WORLD, 1);
  exit(1);
}

static long read_count(const char *text) {
  char *end;
  long count = strtol(text, &end, 10);
  if (*end || count < 1 || count > 1000000)
    stop("the size and the number of steps must be from 1 to 1000000");
  return count;
}

// The ranks of one machine take its devices in turn. This also suits a launcher that shows each
// rank only its own.
static int choose_device(void) {
  MPI_Comm machine;
  int local_rank;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &local_rank);
  MPI_Comm_free(&machine);
  if (omp_get_num_devices() == 0)
    stop("no GPU; set OMPWAVE_SIM=gfx90a to use a simulated one");
  return local_rank % omp_get_num_devices();
}

// The starting temperature. Each step only scales it, so the exact answer is known.
static double initial_heat(long row, long column, long size) {
  double angle = M_PI / (double)(size + 1);
  return sin(angle * (double)row) * sin(angle * (double)column);
}

static struct strip create_strip(long size, int rank, int ranks) {
  struct strip strip = {.first_row = size * rank / ranks,
                        .width = size + 2,
                        .above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
                        .below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
  strip.rows = size * (rank + 1) / ranks - strip.first_row;
  strip.now = calloc((strip.rows + 2) * strip.width, sizeof(double));
  strip.next = calloc((strip.rows + 2) * strip.width, sizeof(double));
  if (!strip.now || !strip.next)
    stop("out of memory");
  for (long row = 1; row <= strip.rows; row++)
    for (long column = 1; column <= size; column++)
      strip.now[row * strip.width + column] = initial_heat(strip.first_row + row, column, size);
  return strip;
}

// Sends one row of the grid to rank `to` while another arrives from rank `from`.
static void shift_row(double *out, int to, double *in, int from, long width) {
#pragma omp target update from(out[0 : width]) if (to != MPI_PROC_NULL)
  MPI_Sendrecv(out, (int)width, MPI_DOUBLE, to, 0, in, (int)width, MPI_DOUBLE, from, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp target update to(in[0 : width]) if (from != MPI_PROC_NULL)
}

static void step(struct strip *strip) {
  double *now = strip->now, *next = strip->next;
  long rows = strip->rows, width = strip->width;
  shift_row(now + width, strip->above, now + (rows + 1) * width, strip->below, width);
  shift_row(now + rows * width, strip->below, now, strip->above, width);

#pragma omp target teams distribute parallel for collapse(2)
  for (long row = 1; row <= rows; row++)
    for (long column = 1; column < width - 1; column++) {
      long i = row * width + column;
      next[i] = 0.25 * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width]);
    }
  strip->now = next;
  strip->next = now;
}

static void diffuse(struct strip *strip, long steps) {
  double *one = strip->now, *other = strip->next;
  long count = (strip->rows + 2) * strip->width;
#pragma omp target data map(tofrom : one[0 : count], other[0 : count])
  for (long i = 0; i < steps; i++)
    step(strip);
}

static double largest_error(const struct strip *strip, long size, long steps) {
  double decay = pow(cos(M_PI / (double)(size + 1)), (double)steps), error = 0;
  for (long row = 1; row <= strip->rows; row++)
    for (long column = 1; column <= size; column++) {
      double exact = decay * initial_heat(strip->first_row + row, column, size);
      double difference = fabs(strip->now[row * strip->width + column] - exact);
      error = fmax(error, isnan(difference) ? INFINITY : difference);
    }
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return error;
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  long size = argc > 1 ? read_count(argv[1]) : 128;
  long steps = argc > 2 ? read_count(argv[2]) : 20;
  if (size < ranks)
    stop("there are more ranks than rows");

  omp_set_default_device(choose_device());
  struct strip strip = create_strip(size, rank, ranks);
  printf("rank %d: rows %ld to %ld on device %d\n", rank, strip.first_row + 1,
         strip.first_row + strip.rows, omp_get_default_device());
  diffuse(&strip, steps);

  double error = largest_error(&strip, size, steps);
  int is_right = error < 1e-9;
  if (rank == 0)
    printf("largest error after %ld steps: %.1e (%s)\n", steps, error, is_right ? "ok" : "wrong");
  free(strip.now);
  free(strip.next);
  MPI_Finalize();
  return !is_right;
}
