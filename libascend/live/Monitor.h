// The one thread that waits for devices. A wait holds the driver's only lock,
// so a thread for each device would make them queue up behind each other.
#pragma once

#include "libascend/live/RunControl.h"

#include <condition_variable>
#include <functional>
#include <thread>

namespace ascend {

class Monitor {
public:
  using Control = std::shared_ptr<RunControl>;
  /// Called on the monitor's thread, which rests after a halt. After an error
  /// it drops that device.
  using Listener = std::function<void(const Control &, Expected<Halt>)>;

  explicit Monitor(Listener listener);
  ~Monitor();

  // These three never wait for the thread.
  void Add(Control control);
  void Remove(const Control &control);
  std::vector<Control> GetControls() const;

  /// Lets every device run, until one has something to report.
  void Watch();
  /// Moves one halted device, and reports how that ended.
  void Start(Control control, std::function<Expected<Halt>()> move);
  /// Makes such a move pause and report soon.
  void RequestPause();
  /// Leaves the devices as they are: running ones run on, and their events
  /// keep. It waits for a move to end. Until Watch or Start, the caller may use
  /// them.
  void Rest();
  /// Rests, and then runs a job that needs the devices' events to itself.
  auto Execute(auto job) {
    m_watching = false;
    std::scoped_lock lock(m_mutex, m_poll_mutex);
    return job();
  }

private:
  void Run();
  void WatchOnce(std::unique_lock<std::mutex> &lock);
  void Report(const Control &control, Expected<Halt> halt);

  Listener m_listener;
  mutable std::mutex m_controls_mutex;
  std::vector<Control> m_controls;

  /// Held while the thread works, and not while it only waits for an event.
  std::mutex m_mutex;
  /// Held during that wait.
  std::mutex m_poll_mutex;
  std::condition_variable m_wake;
  std::atomic<bool> m_watching = false;
  bool m_quitting = false;
  std::function<void()> m_move;
  std::thread m_thread;
};

} // namespace ascend
