bbppi_add_device_test(core_test
  SOURCES arith/arith_test.cpp exact/interval_test.cpp sieve/sieve_test.cpp backend_test.cpp
          twin_hash_test.cpp twin_faults_test.cpp reference.cpp
  LIBRARIES bbp_selftest Boost::headers ${BBPPI_HIGHWAY} primesieve::primesieve)
if(BBPPI_HAVE_CUDA)
  target_link_libraries(core_test PRIVATE CUDA::cudart_static)
endif()

bbppi_add_test(files_test
  SOURCES plan/parts_test.cpp checkpoint/samples.cpp checkpoint/format_test.cpp
          checkpoint/certify_test.cpp checkpoint/checkpoint_test.cpp merge/merge_test.cpp
  LIBRARIES bbp_files bbp_test_support)

bbppi_add_test(run_tests
  SOURCES schedule/ledger_test.cpp schedule/scheduler_test.cpp schedule/recheck_test.cpp
          schedule/simulation.cpp run/run_test.cpp run/verify_test.cpp run/resume_test.cpp
          run/self_check_test.cpp run/windows_test.cpp
  LIBRARIES bbp_run bbp_test_support fmt::fmt gmp::gmp)

bbppi_add_test(devices_test SOURCES devices/placement_test.cpp LIBRARIES bbp_run)

bbppi_add_device_test(api_test
  SOURCES api/api_test.cpp api/verify_file_test.cpp
  LIBRARIES bbppi::bbp bbp_api bbp_test_support)

bbppi_add_test(formats_test
  SOURCES verify/formats/digit_file_test.cpp verify/formats/passage_test.cpp
          verify/formats/unpack_test.cpp verify/formats/text_kinds_test.cpp
  LIBRARIES bbp_formats archive::archive fmt::fmt)

bbppi_add_device_test(decimal_test
  SOURCES decimal/limbs_test.cpp decimal/check_test.cpp decimal/memory_test.cpp
  LIBRARIES bbp_decimal Boost::headers gmp::gmp)
