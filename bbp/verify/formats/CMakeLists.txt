# The readers behind bbppi verify: a file in, positions and digits out.
add_library(bbp_formats STATIC
  detect.cpp
  digit_file.cpp
  digit_lists.cpp
  digit_sequence.cpp
  hash_line.cpp
  hex_text.cpp
  json_result.cpp
  other_reading.cpp
  table.cpp
  table_cells.cpp
  table_headings.cpp
  table_layout.cpp
  text_input.cpp
  ycd.cpp
  ycruncher.cpp)
target_link_libraries(bbp_formats
  PUBLIC bbp_core bbp_decimal bbp_util
  PRIVATE bbppi_options archive::archive fmt::fmt nlohmann_json::nlohmann_json)
