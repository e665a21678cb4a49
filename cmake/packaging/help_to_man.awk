# Turns one --help into roff: that of a run into sections, that of `command` into a subsection.
# Blank lines divide it into the usage, the options, the examples and paragraphs of prose.

function escaped(text) {
  gsub(/\\/, "\\\\e", text)
  gsub(/-/, "\\\\-", text)
  gsub(/\^/, "\\\\(ha", text)
  gsub(/'/, "\\\\(aq", text)
  sub(/ +$/, "", text)
  return "\\&" text
}

function trimmed(text) {
  sub(/^ +/, "", text)
  return text
}

function heading(title) { print (command == "" ? ".SH " title : ".PP") }

function begin(kind) {
  if (kind == "usage") heading("SYNOPSIS")
  else if (kind == "examples") heading("EXAMPLES")
  else if (kind == "options") heading("OPTIONS")
  else if (kind == "experts") heading("OPTIONS FOR EXPERTS")
  else if (previous == "usage") heading("DESCRIPTION")
  else print ".PP"
  if (kind == "usage" || kind == "examples") print ".nf"
  block = kind
}

function finish() {
  if (block == "usage" || block == "examples") print ".fi"
  previous = block
  block = ""
}

# "--count N   digits to print". A name in capitals is the option's value.
function option(line,    name, value) {
  match(line, /^--[a-z0-9-]+/)
  name = substr(line, 1, RLENGTH)
  line = substr(line, RLENGTH + 1)
  if (match(line, /^ [A-Z][^ ]*/)) {
    value = " \\fI" escaped(substr(line, 2, RLENGTH - 1)) "\\fR"
    line = substr(line, RLENGTH + 1)
  }
  print ".TP\n\\fB" escaped(name) "\\fR" value
  if (line != "") print escaped(trimmed(line))
}

BEGIN { if (command != "") print ".SS bbppi " command }
/^$/ { finish(); next }
/^Usage: / { begin("usage") }
/^Options:$/ { begin("options"); next }
/^Options for experts:$/ { begin("experts"); block = "options"; next }
/^Examples:$/ { begin("examples"); next }
block == "" { begin("prose") }

block == "usage" { print escaped(substr($0, length("Usage: ") + 1)); next }
block == "options" && /^  --/ { option(trimmed($0)); next }
block == "prose" && /^( |[A-Z][a-z ]*:)/ { print ".br" }
{ print escaped(trimmed($0)) }
END { finish() }
