// bbppi._native: the library on a thread of its own, which Python polls. That thread touches no
// Python object, so the caller's stays free for signals and callbacks.
#include <bbppi/bbppi.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <filesystem>
#include <future>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "bbp/api/compute.h"
#include "bbp/api/verify_file.h"
#include "bbp/util/error.h"
#include "bbp/util/number.h"
#include "bbp/util/text.h"
#include "bbp/util/time.h"

namespace nb = nanobind;

namespace bbppi {
namespace {

template <class Outcome>
class Run {
 public:
  // `call` takes the options, and returns the outcome.
  Run(auto options, const auto& call) {
    options.stop = stop_.get_token();
    options.onProgress = [news = news_](const Progress& progress) {
      const std::scoped_lock lock(news->mutex);
      news->progress = progress;
    };
    options.onWarning = [news = news_](const std::string& text) {
      const std::scoped_lock lock(news->mutex);
      news->warnings.push_back(bbp::printable(text));
    };
    std::packaged_task<Outcome()> task(
        [options = std::move(options), call] { return call(options); });
    result_ = task.get_future();
    // Detached, so that a second Ctrl-C gets away from a device that hangs.
    std::thread(std::move(task)).detach();
  }

  [[nodiscard]] bool endsWithin(double seconds) const {
    return result_.wait_for(bbp::Seconds(seconds)) == std::future_status::ready;
  }

  void stop() { stop_.request_stop(); }

  std::optional<Progress> takeProgress() {
    const std::scoped_lock lock(news_->mutex);
    return std::exchange(news_->progress, std::nullopt);
  }

  std::vector<std::string> takeWarnings() {
    const std::scoped_lock lock(news_->mutex);
    return std::exchange(news_->warnings, {});
  }

  [[nodiscard]] Outcome result() const { return result_.get(); }

 private:
  struct News {
    std::mutex mutex;
    std::optional<Progress> progress;
    std::vector<std::string> warnings;
  };

  std::shared_ptr<News> news_ = std::make_shared<News>();
  std::stop_source stop_;
  std::shared_future<Outcome> result_;
};

Run<Result> startComputing(std::uint64_t position, bool hash, const Options& options) {
  return {options, [position, hash](const Options& watched) {
            const auto compute = hash ? bbp::api::computeHashOn : bbp::api::computeOn;
            return compute(bbp::realDevices(), position, watched);
          }};
}

Run<std::vector<Result>> startComputingEach(const std::vector<std::uint64_t>& positions,
                                            const Options& options) {
  return {options, [positions](const Options& watched) {
            return bbp::api::computeEachOn(bbp::realDevices(), positions, watched);
          }};
}

Run<Verdict> startVerifying(const std::filesystem::path& file, const VerifyOptions& options) {
  return {options, [file](const VerifyOptions& watched) {
            return bbp::api::verifyOn(bbp::realDevices(), file, watched);
          }};
}

// nanobind already gives ValueError for a bad argument, and MemoryError.
void translateError(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const bbp::UsageError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const std::system_error& error) {
    const nb::tuple arguments = nb::make_tuple(error.code().value(), bbp::printable(error.what()));
    PyErr_SetObject(PyExc_OSError, arguments.ptr());
  }
}

void bindChoices(nb::module_& module) {
  nb::enum_<Method>(module, "Method")
      .value("auto", Method::kAuto)
      .value("prime", Method::kPrime)
      .value("term", Method::kTerm);
  nb::enum_<Formula>(module, "Formula")
      .value("auto", Formula::kAuto)
      .value("hutton", Formula::kHutton)
      .value("bellard", Formula::kBellard);
  nb::enum_<Arithmetic>(module, "Arithmetic")
      .value("auto", Arithmetic::kAuto)
      .value("fp64", Arithmetic::kFp64)
      .value("montgomery", Arithmetic::kMontgomery);
  nb::enum_<Backend>(module, "Backend")
      .value("auto", Backend::kAuto)
      .value("gpu", Backend::kGpu)
      .value("cpu", Backend::kCpu);
}

void bindRecords(nb::module_& module) {
  nb::class_<Options>(module, "Options")
      .def(nb::init<>())
      .def_rw("count", &Options::count, nb::arg().none())
      .def_rw("method", &Options::method)
      .def_rw("formula", &Options::formula)
      .def_rw("arithmetic", &Options::arithmetic)
      .def_rw("backend", &Options::backend)
      .def_rw("gpus", &Options::gpus)
      .def_rw("threads", &Options::threads, nb::arg().none())
      .def_rw("verify", &Options::verify)
      .def_rw("checkpoint", &Options::checkpoint)
      .def_rw("checkpoint_seconds", &Options::checkpointSeconds);
  nb::class_<Progress>(module, "Progress")
      .def_ro("fraction_done", &Progress::fractionDone)
      .def_ro("seconds_spent", &Progress::secondsSpent)
      .def_ro("seconds_left", &Progress::secondsLeft);
  nb::class_<Result>(module, "Result")
      .def_ro("digits", &Result::digits)
      .def_ro("verified", &Result::verified)
      .def_ro("method", &Result::method)
      .def_ro("formula", &Result::formula)
      .def_ro("seconds", &Result::seconds)
      .def_ro("self_check", &Result::selfCheck)
      .def_ro("hash", &Result::hash);
}

void bindVerifyRecords(nb::module_& module) {
  nb::class_<VerifyOptions>(module, "VerifyOptions")
      .def(nb::init<>())
      .def_rw("up_to", &VerifyOptions::upTo, nb::arg().none())
      .def_rw("start", &VerifyOptions::from, nb::arg().none())
      .def_rw("validation_file", &VerifyOptions::validationFile)
      .def_rw("locate", &VerifyOptions::locate)
      .def_rw("backend", &VerifyOptions::backend)
      .def_rw("gpus", &VerifyOptions::gpus)
      .def_rw("threads", &VerifyOptions::threads, nb::arg().none())
      .def_rw("checkpoint", &VerifyOptions::checkpoint)
      .def_rw("checkpoint_seconds", &VerifyOptions::checkpointSeconds);
  nb::class_<Verdict>(module, "Verdict")
      .def_ro("matches", &Verdict::matches)
      .def_ro("file", &Verdict::file)
      .def_ro("radix", &Verdict::radix)
      .def_ro("digits", &Verdict::digits)
      .def_ro("all", &Verdict::all)
      .def_ro("rounded", &Verdict::rounded)
      .def_ro("first_wrong", &Verdict::firstWrong)
      .def_ro("right_up_to", &Verdict::rightUpTo)
      .def_ro("claimed", &Verdict::claimed)
      .def_ro("computed", &Verdict::computed)
      .def_ro("modulus", &Verdict::modulus)
      .def_ro("warnings", &Verdict::warnings)
      .def_ro("summary", &Verdict::summary);
}

template <class Outcome>
void bindRun(nb::module_& module, const char* name) {
  nb::class_<Run<Outcome>>(module, name)
      .def("ends_within", &Run<Outcome>::endsWithin, nb::call_guard<nb::gil_scoped_release>())
      .def("stop", &Run<Outcome>::stop)
      .def("take_progress", &Run<Outcome>::takeProgress)
      .def("take_warnings", &Run<Outcome>::takeWarnings)
      .def("result", &Run<Outcome>::result);
}

void bind(nb::module_& module) {
  bindChoices(module);
  bindRecords(module);
  bindVerifyRecords(module);
  bindRun<Result>(module, "ComputeRun");
  bindRun<std::vector<Result>>(module, "ComputeEachRun");
  bindRun<Verdict>(module, "VerifyRun");
  module.def("start_computing", startComputing);
  module.def("start_computing_each", startComputingEach);
  module.def("start_verifying", startVerifying);
  module.def("parse_position",
             [](std::string_view text) { return bbp::parseNumber(text, {1, bbp::kMaxPosition}); });
  module.attr("version") = BBPPI_VERSION;

  nb::register_exception_translator(translateError);
  const auto publish = [](nb::handle kind, const char* meaning) {
    kind.attr("__module__") = "bbppi";
    kind.attr("__doc__") = meaning;
  };
  publish(nb::exception<Cancelled>(module, "Cancelled", PyExc_RuntimeError),
          "`stop` was set. A checkpoint holds the work so far.");
  publish(nb::exception<CheckFailed>(module, "CheckFailed", PyExc_RuntimeError),
          "A check disagreed and no repair settled it: some device computes wrongly.");
}

}  // namespace
}  // namespace bbppi

NB_MODULE(_native, module) { bbppi::bind(module); }
