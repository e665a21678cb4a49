// Stands in for Highway's dispatch in a build without it: one target, which has no vectors.
#pragma once

#define HWY_NAMESPACE without_vectors
#define HWY_NATIVE_FMA 0
#define HWY_ONCE 1
#define HWY_FLATTEN
#define HWY_BEFORE_NAMESPACE() static_assert(true)
#define HWY_AFTER_NAMESPACE() static_assert(true)
#define HWY_EXPORT(function) static_assert(true)
#define HWY_DYNAMIC_DISPATCH(function) HWY_NAMESPACE::function
