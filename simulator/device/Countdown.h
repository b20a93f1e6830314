#pragma once

#include <chrono>
#include <ctime>

namespace ascend::simulator {

using Clock = std::chrono::steady_clock;

/// A task's time limit. While its cores get on, the limit must also pass in
/// processor time. So a busy host does not change where a timeout finds them.
class Countdown {
public:
  explicit Countdown(Clock::duration limit)
      : m_left(limit), m_work_left(limit) {}

  /// With what was left at the last pause.
  void Start() {
    m_deadline = Clock::now() + m_left;
    m_work_deadline = GetWorkDone() + m_work_left;
  }
  void Pause() {
    m_left = m_deadline - Clock::now();
    m_work_left = m_work_deadline - GetWorkDone();
  }

  Clock::time_point GetDeadline() const { return m_deadline; }
  bool IsOver(bool is_working) const {
    return Clock::now() >= m_deadline &&
           (!is_working || GetWorkDone() >= m_work_deadline);
  }

private:
  static Clock::duration GetWorkDone() {
    return std::chrono::duration<std::clock_t, std::ratio<1, CLOCKS_PER_SEC>>(
        std::clock());
  }

  Clock::duration m_left, m_work_left, m_work_deadline{};
  Clock::time_point m_deadline;
};

} // namespace ascend::simulator
