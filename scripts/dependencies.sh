# shellcheck shell=bash
# Sourced by the other scripts, from the root of the source tree: installs what is missing.
#
# BBPPI_DEPENDENCIES chooses the source: auto (the default), apt, conda, or none if everything is
# already there, as on a cluster with environment modules.

readonly APT_TO_BUILD=(g++ make cmake openmpi-bin libopenmpi-dev libboost-dev
  libboost-program-options-dev libfmt-dev nlohmann-json3-dev libprimesieve-dev libhwy-dev
  libgmp-dev libarchive-dev)
readonly APT_TO_TEST=(libgtest-dev libgmock-dev libbenchmark-dev libmpfr-dev)
readonly APT_FOR_PYTHON=(python3 python3-dev python3-venv)

# GCC 12 is the newest that every CUDA toolkit from 12.0 on accepts.
readonly CONDA_PACKAGES=(gcc=12 gxx=12 conda-gcc-specs binutils make cmake openmpi libboost-devel
  fmt nlohmann_json primesieve libhwy gmp libarchive gtest gmock benchmark mpfr python)
readonly CONDA_ENVIRONMENT=$PWD/.deps/conda

say() { printf '%s\n' "$*" >&2; }

have() { command -v "$1" >/dev/null; }

# Prints those of the named Debian packages that are not installed.
missing_packages() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == \
      installed* ]] || echo "$package"
  done
}

# Asks for a password only if the user's groups say that it would help: sudo reports the others.
can_use_apt() {
  have apt-get || return 1
  ((EUID == 0)) && return 0
  have sudo || return 1
  sudo -n true 2>/dev/null && return 0
  [[ -t 0 && " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]] && sudo -v
}

install_with_apt() {
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  say "Installing ${missing[*]}"
  # One unreachable third-party source fails the update, though the install may not need it.
  "${as_root[@]}" apt-get update -qq || say "apt-get update failed: trying the lists at hand"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Shells define these two as functions, which a script does not inherit, and export their paths.
conda_program() {
  command -v micromamba || command -v "${MAMBA_EXE:-mamba}" || command -v "${CONDA_EXE:-conda}"
}

install_with_conda() {
  local stamp=$CONDA_ENVIRONMENT/bbppi-packages program
  if [[ ! -f $stamp || $(<"$stamp") != "${CONDA_PACKAGES[*]}" ]]; then
    program=$(conda_program) || { say "Neither micromamba nor conda was found."; return 1; }
    say "Installing the dependencies from conda-forge into $CONDA_ENVIRONMENT"
    rm -rf "$CONDA_ENVIRONMENT"
    "$program" create --yes --quiet --prefix "$CONDA_ENVIRONMENT" \
      --override-channels --channel conda-forge "${CONDA_PACKAGES[@]}" >&2
    echo "${CONDA_PACKAGES[*]}" >"$stamp"
  fi
  export PATH=$CONDA_ENVIRONMENT/bin:$PATH CMAKE_PREFIX_PATH=$CONDA_ENVIRONMENT
  export CC=$CONDA_ENVIRONMENT/bin/gcc CXX=$CONDA_ENVIRONMENT/bin/g++
  export OMPI_CC=$CC OMPI_CXX=$CXX
  say "Start this build with its own launcher, $CONDA_ENVIRONMENT/bin/mpirun"
}

explain_what_to_ask_for() {
  say "Some dependencies are missing, and neither apt as root nor conda can be used here."
  say "Ask an administrator for these Debian packages, or their equivalents:"
  say "  $(missing_packages "$@" | xargs)"
  say "Or install micromamba, which needs no root, and run this command again."
  say "If they are all there already, as modules for example, set BBPPI_DEPENDENCIES=none."
}

choose_source() {
  if [[ -f $CONDA_ENVIRONMENT/bbppi-packages ]]; then
    echo conda # the build folder remembers its compiler, so keep to it
  elif [[ -z $(missing_packages "$@") ]]; then
    echo none
  elif can_use_apt; then
    echo apt
  elif conda_program >/dev/null; then
    echo conda
  else
    explain_what_to_ask_for "$@"
    return 1
  fi
}

# install_dependencies build|wheel|test
install_dependencies() {
  local packages=("${APT_TO_BUILD[@]}") source=${BBPPI_DEPENDENCIES:-auto}
  [[ $1 == build ]] || packages+=("${APT_FOR_PYTHON[@]}")
  [[ $1 != test ]] || packages+=("${APT_TO_TEST[@]}")
  [[ $source != auto ]] || source=$(choose_source "${packages[@]}")
  case $source in
    apt) install_with_apt "${packages[@]}" ;;
    conda) install_with_conda ;;
    none) ;;
    *)
      say "BBPPI_DEPENDENCIES is '$source': use auto, apt, conda or none"
      return 1
      ;;
  esac
}

# install_python_tools NAME REQUIREMENT... puts them in an environment of their own, .deps/NAME.
install_python_tools() {
  local folder=.deps/$1
  [[ -f $folder/bbppi-packages && $(<"$folder/bbppi-packages") == "${*:2}" ]] && return
  say "Installing ${*:2} into $folder"
  python3 -c 'import ensurepip' 2>/dev/null || install_with_apt python3-venv || return
  python3 -m venv --clear "$folder" || return
  "$folder/bin/pip" install --quiet --disable-pip-version-check "${@:2}" || return
  echo "${*:2}" >"$folder/bbppi-packages"
}

# For the GPUs of this machine, unless the folder was configured before or the options say otherwise.
configure() {
  local first=()
  grep -qs '^BBPPI_LOCAL_GPUS:' "$1/CMakeCache.txt" || first=(-DBBPPI_LOCAL_GPUS=ON)
  cmake -S . -B "$1" "${first[@]}" "${@:2}"
}
