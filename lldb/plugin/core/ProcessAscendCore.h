#pragma once

#include "libascend/core/CoreFile.h"
#include "lldb/plugin/target/DeviceProcess.h"

#include "lldb/Target/PostMortemProcess.h"

namespace ascend::plugin {

/// A device core file, with one thread for each core that it records.
class ProcessAscendCore : public PostMortemProcess, public DeviceProcess {
public:
  static void Initialize();

  using PostMortemProcess::PostMortemProcess;
  ~ProcessAscendCore() override { Finalize(/*destructing=*/true); }

  llvm::StringRef GetPluginName() override { return "ascend-core"; }
  bool CanDebug(lldb::TargetSP, bool) override { return true; }
  Status DoLoadCore() override;
  Status DoDestroy() override { return {}; }
  /// An IDE closes a core file in this way.
  Status DoDetach(bool) override {
    SetPrivateState(lldb::eStateDetached);
    return {};
  }
  bool IsAlive() override { return true; }
  bool WarnBeforeDetach() const override { return false; }
  DynamicLoader *GetDynamicLoader() override { return nullptr; }
  void RefreshStateAfterStop() override;
  Status WillResume() override;
  size_t ReadMemory(addr_t address, void *buffer, size_t size,
                    Status &status) override;

  Process &AsProcess() override { return *this; }
  std::vector<std::shared_ptr<Device>> GetDevices() override {
    return {m_file};
  }
  std::string GetRecordedKernelName(ThreadAscend &) override {
    return m_file->GetDescription().kernel.name;
  }
  Expected<CoreDescription> DescribeLaunch(Thread &) override {
    return m_file->GetDescription();
  }
  void DidAddImage(const lldb::ModuleSP &module) override;
  void DidRunCommand(CommandReturnObject &result) override;

protected:
  size_t DoReadMemory(addr_t address, void *buffer, size_t size,
                      Status &status) override {
    return ReadMemory(address, buffer, size, status);
  }
  size_t DoWriteMemory(addr_t, const void *, size_t, Status &status) override {
    status = Status::FromErrorString("a core file cannot be changed");
    return 0;
  }
  bool DoUpdateThreadList(ThreadList &old_list, ThreadList &new_list) override;

private:
  void LoadKernel(const DeviceImage &image);
  Fault MakeLaunchState();
  std::string GetReplayCommand() const;
  void ReportProblems(CommandReturnObject &result, bool is_the_cause);

  std::shared_ptr<CoreFile> m_file;
  /// They go out with the result of the command that caused them.
  std::vector<std::string> m_warnings;
  /// What came of the images that the user has offered since the last command.
  struct Offer {
    bool has_match = false;
    std::string refusal;
    ModuleList refused;
  } m_offer;
  bool m_has_reported = false;
};

} // namespace ascend::plugin
