// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The calls that give a thread its iterations.
#include "support/grid_share.h"

namespace ompwave {

GridShare::GridShare(IRBuilder<> &builder, Value *size, Value *last) {
  Value *lanes = call_library(builder, GROUP_LANES, builder.getInt32Ty(),
                              {size, builder.CreateZExt(last, builder.getInt64Ty()),
                               builder.getInt64(1), builder.getInt32(0)});
  first = builder.CreateTrunc(
      call_library(builder, "__ompwave_first_iteration", builder.getInt64Ty(), {size, lanes}),
      last->getType());
  stride = builder.CreateZExt(
      call_library(builder, "__ompwave_iteration_stride", builder.getInt32Ty(), {size, lanes}),
      last->getType());
}

Value *whole_team_size(IRBuilder<> &builder) {
  return call_library(builder, "__ompwave_flat_team_size", builder.getInt32Ty(),
                      {builder.getInt32(1), builder.getInt32(-1)});
}

void add_shape(Function &kernel, uint32_t shape) {
  std::string name = kernel.getName().str() + KERNEL_SHAPE_SUFFIX;
  if (const GlobalVariable *record = kernel.getParent()->getNamedGlobal(name))
    shape |= cast<ConstantInt>(record->getInitializer())->getZExtValue();
  add_record(kernel, KERNEL_SHAPE_SUFFIX,
             ConstantInt::get(Type::getInt32Ty(kernel.getContext()), shape));
}

} // namespace ompwave
