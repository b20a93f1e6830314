#include "libascend/live/Monitor.h"

using namespace std::chrono_literals;

namespace ascend {

Monitor::Monitor(Listener listener)
    : m_listener(std::move(listener)), m_thread([this] { Run(); }) {}

Monitor::~Monitor() {
  RequestPause();
  m_watching = false;
  {
    std::scoped_lock lock(m_mutex);
    m_quitting = true;
  }
  m_wake.notify_all();
  m_thread.join();
}

void Monitor::Add(Control control) {
  {
    std::scoped_lock lock(m_controls_mutex);
    m_controls.push_back(std::move(control));
  }
  m_wake.notify_all();
}

void Monitor::Remove(const Control &control) {
  std::scoped_lock lock(m_controls_mutex);
  std::erase(m_controls, control);
}

std::vector<Monitor::Control> Monitor::GetControls() const {
  std::scoped_lock lock(m_controls_mutex);
  return m_controls;
}

void Monitor::Watch() {
  for (const Control &control : GetControls())
    control->RequestPause(false);
  {
    std::scoped_lock lock(m_mutex);
    m_watching = true;
  }
  m_wake.notify_all();
}

void Monitor::Start(Control control, std::function<Expected<Halt>()> move) {
  control->RequestPause(false);
  {
    std::scoped_lock lock(m_mutex);
    m_move = [=, this] { Report(control, move()); };
  }
  m_wake.notify_all();
}

void Monitor::RequestPause() {
  for (const Control &control : GetControls())
    control->RequestPause(true);
}

void Monitor::Rest() {
  m_watching = false;
  std::scoped_lock lock(m_mutex);
}

void Monitor::Report(const Control &control, Expected<Halt> halt) {
  if (halt)
    m_watching = false;
  else
    Remove(control);
  m_listener(control, std::move(halt));
}

void Monitor::Run() {
  std::unique_lock lock(m_mutex);
  while (!m_quitting) {
    if (m_move)
      std::exchange(m_move, nullptr)();
    else if (m_watching && !GetControls().empty())
      WatchOnce(lock);
    else // Add cannot take the lock, so its call may be missed.
      m_wake.wait_for(lock, m_watching ? 50ms : 1h);
  }
}

void Monitor::WatchOnce(std::unique_lock<std::mutex> &lock) {
  std::vector<Control> controls = GetControls();
  for (const Control &control : controls) {
    if (!control->IsHalted())
      continue;
    Expected<std::optional<Halt>> halt = control->Advance();
    if (!halt)
      return Report(control, halt.takeError());
    if (*halt)
      return Report(control, **halt);
  }

  bool is_alone = controls.size() == 1, any_halted = false;
  for (const Control &control : controls) {
    lock.unlock();
    Error error = [&] {
      std::scoped_lock polling(m_poll_mutex);
      return control->IsHalted() ? Error::success()
                                 : control->Poll(is_alone ? 10ms : 0ms);
    }();
    lock.lock();
    // A device that is lost while nobody watches fails again next time.
    if (error && m_watching && llvm::is_contained(GetControls(), control))
      return Report(control, std::move(error));
    llvm::consumeError(std::move(error));
    any_halted |= control->IsHalted();
  }
  if (!is_alone && !any_halted)
    m_wake.wait_for(lock, 1ms);
}

} // namespace ascend
