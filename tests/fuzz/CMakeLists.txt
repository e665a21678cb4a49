if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "BBPPI_FUZZERS needs Clang, for libFuzzer")
endif()

# bbppi_add_fuzzer(NAME SOURCE...) builds NAME.cpp with its own instrumented copy of the sources
# under test, which are named from the root of the source tree.
function(bbppi_add_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE sources)
  add_executable(${name} ${name}.cpp ${sources})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(${name} PRIVATE ${sanitizers} -O1 -g -D_GLIBCXX_ASSERTIONS)
  # A library is one object, with its own copies of those sources. The first definition wins.
  target_link_options(${name} PRIVATE ${sanitizers} LINKER:--allow-multiple-definition)
  target_link_libraries(${name} PRIVATE bbppi_options Boost::headers fmt::fmt)
endfunction()

# The sources of a library of the project, as bbppi_add_fuzzer takes them.
function(bbppi_sources_of target result)
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
  list(TRANSFORM sources PREPEND ${folder}/)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()
bbppi_sources_of(bbp_util util)
bbppi_sources_of(bbp_files files)
bbppi_sources_of(bbp_formats formats)
bbppi_sources_of(bbp_calibration calibration)

bbppi_add_fuzzer(number_fuzzer ${util})
bbppi_add_fuzzer(checkpoint_fuzzer ${util} ${files} bbp/exact/interval.cpp)
bbppi_add_fuzzer(calibration_fuzzer ${util} ${calibration})
bbppi_add_fuzzer(verify_fuzzer ${util} ${formats})
target_link_libraries(verify_fuzzer PRIVATE archive::archive bbp_decimal)
foreach(fuzzer IN ITEMS checkpoint_fuzzer calibration_fuzzer verify_fuzzer)
  target_link_libraries(${fuzzer} PRIVATE bbp_run nlohmann_json::nlohmann_json)
endforeach()
