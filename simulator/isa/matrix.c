// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Executes the matrix instructions: gathers A and B from the lanes, then forms D = A * B + C where
// each lane keeps it. All lanes take part, whatever EXEC says.
#include "elements.h"

enum { SCALED_RUN = 32 };

// The rows of A, or the columns of B, of each block in turn.
typedef struct {
  unsigned length;
  double value[MAX_MATRIX_ELEMENTS];
  uint8_t k[MAX_MATRIX_ELEMENTS]; // where each stands in a dense line
} lines;

// Some layouts have their four groups of lanes in the order 0, 2, 1, 3.
static unsigned in_order(unsigned group, bool interleaved) {
  return interleaved ? (group >> 1) | (group & 1) << 1 : group;
}

static double factor_value(const isa_wave *wave, const matrix_instruction *m,
                           const matrix_factor *f, unsigned lane, unsigned item) {
  operand from = f->registers;
  from.negate = f->negated >> item % 2 & 1;
  double value = element_value(wave, &from, lane, item * from.type.bits);
  if (m->truncates) {
    uint32_t bits = BIT_CAST(uint32_t, float, (float)value);
    return isnan(value) ? value : BIT_CAST(float, uint32_t, bits & 0xffffe000);
  }
  bool by_mode = from.type.bits == 32 && !(wave->mode & KEEPS_IN_SOURCES);
  return m->flushes || by_mode ? isa_flushed(value, from.type) : value;
}

// `index` is null unless the factor is sparse: then two of each four elements are stored.
static void gather(const isa_wave *wave, const matrix_instruction *m, const matrix_factor *f,
                   const operand *index, lines *out) {
  unsigned line_count = m->size * m->blocks;
  out->length = f->groups * f->items;
  for (unsigned lane = 0; lane < line_count * f->groups; lane++) {
    unsigned line = lane % line_count;
    unsigned group = in_order(lane / line_count, f->interleaved);
    unsigned from = ((lane & f->lane_mask) + f->lane_offset) % ISA_MAX_LANES;
    for (unsigned item = 0; item < f->items; item++) {
      unsigned place = (((item / f->run * f->groups) + group) * f->run) + (item % f->run);
      unsigned at = (line * out->length) + place;
      out->value[at] = factor_value(wave, m, f, from, item);
      out->k[at] = index ? (place / 2 * 4) + read_element(wave, index, from, 2 * item) : place;
      if (m->scales)
        out->value[at] *= scale_value(wave, &f->scale, line + (place / SCALED_RUN * line_count));
    }
  }
}

// Products of f32 and f64 are added one by one, fused. Narrower ones are summed in a double, which
// is exact for integers.
VECTORISED static double accumulate(const matrix_instruction *m, const lines *a, size_t row,
                                    const lines *b, size_t column, double sum) {
  const double *x = a->value + (row * a->length);
  const uint8_t *k = a->k + (row * a->length);
  const double *y = b->value + (column * b->length);
  unsigned bits = m->factor[0].registers.type.bits;
  for (size_t i = 0; i < a->length; i++)
    sum = bits == 32 ? fmaf((float)x[i], (float)y[k[i]], (float)sum) : fma(x[i], y[k[i]], sum);
  return sum;
}

static uint64_t result_bits(const matrix_instruction *m, double sum) {
  number_type type = m->result.type;
  if (is_float(type))
    return isa_float_bits(m->flushes ? isa_flushed(sum, type) : sum, type);
  return (uint64_t)(int64_t)(m->clamps ? fmax(INT32_MIN, fmin(sum, INT32_MAX)) : sum);
}

typedef struct {
  unsigned block, row;
} position;

// Of the elements of C and D that a group of `size` lanes holds as its `item`, a column in each.
static position position_of(const matrix_instruction *m, unsigned lane_count, unsigned group,
                            unsigned item) {
  unsigned groups = lane_count / m->size;
  if (m->replicated)
    return (position){group, group + (groups * item)};
  unsigned run = m->result_run;
  unsigned row_groups = m->size / run < groups ? m->size / run : groups;
  unsigned side_by_side = groups / row_groups;
  unsigned per_block = m->size / row_groups;
  unsigned row_group = in_order(group / side_by_side, m->result_interleaved);
  return (position){(group % side_by_side) + (item / per_block * side_by_side),
                    (item % run) + (run * (row_group + (item % per_block / run * row_groups)))};
}

bool isa_execute_matrix(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  const matrix_instruction *m = &self->matrix;
  lines a = {0};
  lines b = {0};
  gather(wave, m, &m->factor[0], is_vector(&m->index) ? &m->index : NULL, &a);
  gather(wave, m, &m->factor[1], NULL, &b);

  // D may overlap C, so it is written last.
  uint64_t d[MAX_MATRIX_ELEMENTS / ISA_MAX_LANES][ISA_MAX_LANES];
  unsigned items = m->result.register_count * 32 / m->result_pitch;
  for (unsigned item = 0; item < items; item++) {
    unsigned bit = is_vector(&m->addend) ? item * m->result_pitch : 0;
    for (unsigned first = 0; first < wave->lane_count; first += m->size) {
      position p = position_of(m, wave->lane_count, first / m->size, item);
      unsigned line = p.block * m->size;
      for (unsigned column = 0; column < m->size; column++) {
        double c = element_value(wave, &m->addend, first + column, bit);
        c = m->flushes ? isa_flushed(c, m->addend.type) : c;
        d[item][first + column] =
            result_bits(m, accumulate(m, &a, line + p.row, &b, line + column, c));
      }
    }
  }
  for (unsigned item = 0; item < items; item++)
    for (unsigned lane = 0; lane < wave->lane_count; lane++)
      write_element(wave, &m->result, lane, item * m->result_pitch, d[item][lane]);
  return true;
}
