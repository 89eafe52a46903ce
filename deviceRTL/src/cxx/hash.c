// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What libstdc++'s unordered containers need: the number of buckets, and the hash of bytes.
#include "target_common.h"

// std::__detail::_Prime_rehash_policy
struct policy {
  float max_load_factor;
  size_t capacity; // the most elements that the present buckets take
};

static bool is_prime(size_t odd) {
  for (size_t divisor = 3; divisor * divisor <= odd; divisor += 2)
    if (odd % divisor == 0)
      return false;
  return true;
}

INLINE size_t capacity_of(const struct policy *policy, size_t buckets) {
  double capacity = (double)buckets * policy->max_load_factor;
  return capacity < 0x1p63 ? (size_t)capacity : SIZE_MAX;
}

LIBC size_t choose_buckets(struct policy *policy, size_t least) __asm__(
    "_ZNKSt8__detail20_Prime_rehash_policy11_M_next_bktEm");
size_t choose_buckets(struct policy *policy, size_t least) {
  size_t buckets = least | 1;
  while (buckets < UINT32_MAX && !is_prime(buckets)) // no heap holds more
    buckets += 2;
  policy->capacity = capacity_of(policy, buckets);
  return buckets;
}

// std::pair<bool, size_t>
struct growth {
  bool is_needed;
  size_t buckets;
};

LIBC struct growth
plan_growth(struct policy *policy, size_t buckets, size_t count,
            size_t added) __asm__("_ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm");
struct growth plan_growth(struct policy *policy, size_t buckets, size_t count, size_t added) {
  enum { FEWEST_BUCKETS = 13 };
  if (count + added > policy->capacity)
    policy->capacity = capacity_of(policy, buckets);
  if (count + added <= policy->capacity)
    return (struct growth){false, 0};
  double needed = __builtin_fmax((double)(count + added) / policy->max_load_factor + 1,
                                 __builtin_fmax(2 * (double)buckets, FEWEST_BUCKETS));
  return (struct growth){true, choose_buckets(policy, (size_t)needed)};
}

static uint64_t little_endian(const unsigned char *bytes, size_t count) {
  uint64_t word = 0;
  while (count-- > 0)
    word = word << 8 | bytes[count];
  return word;
}

INLINE uint64_t fold(uint64_t word) { return word ^ word >> 47; }

// Austin Appleby's MurmurHash64A, as on the host, so that std::hash agrees between the two.
LIBC size_t hash_bytes(const unsigned char *bytes, size_t size,
                       size_t seed) __asm__("_ZSt11_Hash_bytesPKvmm");
size_t hash_bytes(const unsigned char *bytes, size_t size, size_t seed) {
  const uint64_t multiplier = 0xc6a4a7935bd1e995;
  uint64_t hash = seed ^ size * multiplier;
  for (; size >= 8; size -= 8, bytes += 8)
    hash = (hash ^ fold(little_endian(bytes, 8) * multiplier) * multiplier) * multiplier;
  if (size > 0)
    hash = (hash ^ little_endian(bytes, size)) * multiplier;
  return fold(fold(hash) * multiplier);
}
