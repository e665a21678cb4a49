# Which GPUs a build has code for. Architectures are numbers such as 86, and `known` lists those of
# nvcc. Machine code runs on the later minor versions of its major. PTX runs on every later GPU,
# whose driver compiles it.

# The first of each major covers every GPU, and the last also gets PTX. 8.6 is added, since code for
# 8.0 does not get its doubled FP32 rate.
function(bbppi_every_architecture known result)
  list(SORT known COMPARE NATURAL)
  set(chosen "")
  set(last_major 0)
  foreach(architecture IN LISTS known)
    math(EXPR major "${architecture} / 10")
    if(architecture GREATER_EQUAL 75 AND (major GREATER last_major OR architecture EQUAL 86))
      list(APPEND chosen ${architecture})
      set(last_major ${major})
    endif()
  endforeach()
  list(POP_BACK chosen newest)
  list(TRANSFORM chosen APPEND -real)
  set(${result} ${chosen} ${newest} PARENT_SCOPE)
endfunction()

# `capabilities` is what nvidia-smi prints: a line such as 8.6 for each GPU, or a complaint. Each
# gets the newest architecture that it can run, with PTX. With no usable GPU, it is PTX for all.
function(bbppi_local_architectures known capabilities result)
  list(SORT known COMPARE NATURAL ORDER DESCENDING)
  string(REPLACE "\n" ";" lines "${capabilities}")
  list(FILTER lines INCLUDE REGEX "^[0-9]+\\.[0-9]$")
  string(REPLACE "." "" present "${lines}")
  set(chosen "")
  foreach(capability IN LISTS present)
    foreach(architecture IN LISTS known)
      if(architecture LESS_EQUAL capability AND architecture GREATER_EQUAL 75)
        list(APPEND chosen ${architecture})
        break()
      endif()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES chosen)
  list(SORT chosen COMPARE NATURAL)
  if(NOT chosen)
    set(chosen 75-virtual)
  endif()
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()

# For kernels that need 8.0. Their PTX for 7.5 would load on a later GPU, and trap there.
function(bbppi_architectures_from_ampere architectures result)
  set(chosen ${architectures})
  list(FILTER chosen EXCLUDE REGEX "^[5-7][0-9](-|$)")
  set(older_ptx ${architectures})
  list(FILTER older_ptx INCLUDE REGEX "^[5-7][0-9](-virtual)?$")
  if(older_ptx OR NOT chosen)
    list(APPEND chosen 80-virtual)
  endif()
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()
