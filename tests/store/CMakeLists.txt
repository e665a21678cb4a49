bbppi_add_test(store_test
  SOURCES parts_test.cpp samples.cpp format_test.cpp checkpoint_test.cpp merge_test.cpp
  LIBRARIES bbp_store)
