// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OMPWAVE_CHECK=maps with classes, mappers and lambdas, in a program built without -g: a region's
// line then comes from its kernel's name. And how the variable's value is read.
//
// clang's own UBSan checks go wrong in some of these map clauses.
// RUN: %compile %if sanitize-undefined %{ -fno-sanitize=undefined %}
// RUN: for value in maps ' MAPS ' 'Maps,maps' ', maps  maps,'; do \
// RUN:   env OMPWAVE_CHECK="$value" not %t 2>&1 | FileCheck %s || exit; done
// RUN: env OMPWAVE_CHECK=Off %t
// RUN: env OMPWAVE_CHECK=' All' not %t 2>&1 | FileCheck %s --implicit-check-not='need the simulator'
// RUN: env OMPWAVE_CHECK=' ' %t 2>&1 | count 0
//
// RUN: env OMPWAVE_CHECK='races, uninitialised,Uninitialized bounds' %t correct > others 2>&1
// RUN: %if gpu %{ grep 'need the simulator' others | count 1 %} %else %{ count 0 < others %}
// RUN: env OMPWAVE_CHECK=maps %t correct 2>&1 | count 0
//
// RUN: env OMPWAVE_CHECK='maps,%%smpas' not %t correct 2>&1 | FileCheck %s --check-prefix=WORD
// WORD: ompwave: OMPWAVE_CHECK has no check named "%smpas": expected all, or a list of races, uninitialised, bounds and maps
enum { N = 50 };

class Solver {
  double *data, scale = 2;
  int steps = 0; // only the host's is of use

public:
  explicit Solver(double *data) : data(data) {
#pragma omp target enter data map(to : this[ : 1], this->data[ : N])
  }
  ~Solver() {
#pragma omp target exit data map(from : data[ : N])
#pragma omp target exit data map(delete : this[ : 1])
  }
  void set_scale(double value) { scale = value; }
  void step() {
    steps++;
// CHECK: ompwave: line [[#@LINE+1]] in {{.*}}Solver{{.*}}: stale copy: this region uses device 0's copy of 24 bytes at {{.*}} from byte 8 on
#pragma omp target
    data[0] += scale;
  }
};

struct Span {
  int size;
  double *values;
};
#pragma omp declare mapper(Span span) map(span, span.values[ : span.size])

static double through_a_mapper(bool is_correct) {
  static double values[N];
  Span span{N, values};
  double seen = 0;
#pragma omp target enter data map(to : span)
  values[7] = 1;
#pragma omp target update to(span) if (is_correct)
// CHECK: ompwave: line [[#@LINE+2]] in {{.*}}through_a_mapper{{.*}}: stale copy: {{.*}} of 400 bytes at {{.*}} from byte 56 on
// CHECK-NEXT: since the copy at code address 0x
#pragma omp target map(to : span) map(from : seen)
  seen = span.values[7];
#pragma omp target exit data map(delete : span)
  return seen;
}

template <typename Body> static void for_each(Body body) {
// CHECK: ompwave: line [[#@LINE+1]] in {{.*}}for_each{{.*}}: lost changes: this region changes 400 bytes
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++)
    body(i);
}

static void through_a_lambda(bool is_correct) {
  static double storage[N];
  double *values = storage;
#pragma omp target data map(to : values[ : N])
  {
    for_each([=](int i) { values[i] = i; });
#pragma omp target update from(values[ : N]) if (is_correct)
  }
}

// CHECK: ompwave: OMPWAVE_CHECK found 3 mistakes in maps; build with -g for names and lines
int main(int argc, char **) {
  bool is_correct = argc > 1;
  static double data[N];
  {
    Solver solver(data);
    solver.step();
    solver.set_scale(is_correct ? 2 : 3);
    solver.step();
  }
  through_a_mapper(is_correct);
  through_a_lambda(is_correct);
  return data[0] != 4;
}
