# The public library: include/bbppi/bbppi.h on top of bbp/run and bbp/verify.
add_library(bbp_api STATIC compute.cpp verify_file.cpp)
target_include_directories(bbp_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(bbp_api PUBLIC bbp_run PRIVATE bbppi_options bbp_verify fmt::fmt)

# Shared, so that a consumer needs neither nvcc nor the headers of our dependencies.
add_library(bbp SHARED bbppi.cpp)
add_library(bbppi::bbp ALIAS bbp)
target_include_directories(bbp PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(bbp PUBLIC cxx_std_20)
target_compile_definitions(bbp PRIVATE BBPPI_VERSION="${PROJECT_VERSION}")
target_link_libraries(bbp PRIVATE bbppi_options bbp_api)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(bbp PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
# A minor release may add members to the header's structs, so it has a SONAME of its own.
set_target_properties(bbp PROPERTIES LINK_DEPENDS ${exports} VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# The program links the same objects. Hidden symbols keep their calls direct and inlined.
set_target_properties(bbp bbp_api bbp_verify bbp_formats bbp_decimal bbp_run bbp_files bbp_core bbp_util
                      PROPERTIES
                      POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON
                      CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
