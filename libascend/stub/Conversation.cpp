#include "libascend/stub/Conversation.h"

#include "libascend/support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"

namespace ascend::stub {
namespace {

/// The runtime takes an image's first kernel when the program names none.
Expected<const Kernel &> FindKernel(const DeviceImage &image,
                                    const KernelFound &found) {
  const Kernel *kernel = found.name.empty()
                             ? image.FindKernelByTilingKey(found.tiling_key)
                             : image.FindKernel(found.name);
  if (!kernel && image.GetKernels().size() == 1)
    kernel = &image.GetKernels().front();
  if (kernel)
    return *kernel;
  return Fail("its binary has no such kernel symbol; `msobjdump` lists those "
              "that it has");
}

std::string GetName(const KernelFound &found) {
  if (found.name.empty())
    return llvm::formatv("the kernel with tiling key {0}", found.tiling_key);
  return "kernel " + Printable(found.name.substr(0, kMaxNameSize));
}

} // namespace

bool Conversation::Note(std::string_view frames) {
  if (frames.empty())
    return true;
  llvm::scope_exit end([&] { m_listener.OnDrained(); });
  while (std::optional<std::string_view> body = TakeFrame(frames)) {
    std::optional<Message> message = Decode(*body);
    if (!message || !Note(*message))
      return false;
  }
  return frames.empty();
}

bool Conversation::Note(const Message &message) {
  if (auto *launch = std::get_if<Launched>(&message)) {
    auto known = m_kernels.find(launch->kernel);
    if (known != m_kernels.end())
      m_listener.OnLaunch(m_devices[known->second.device], Describe(*launch));
  } else if (auto *range = std::get_if<Allocated>(&message)) {
    if (m_devices.contains(range->device))
      m_listener.OnAllocated(
          m_devices[range->device],
          {range->address, range->size, std::string(range->ipc_key)});
  } else if (auto *freed = std::get_if<Freed>(&message)) {
    if (m_devices.contains(freed->device))
      m_listener.OnFreed(m_devices[freed->device], freed->address);
  } else {
    return false;
  }
  return true;
}

std::optional<Reply> Conversation::Answer(const Message &question,
                                          std::unique_lock<std::mutex> &lock) {
  m_lock = &lock;
  auto report = [&](Error problem) {
    Unlocked([&] { m_listener.OnProblem(m_pid, std::move(problem)); });
  };
  if (auto *selected = std::get_if<DeviceSelected>(&question))
    return Select(*selected);
  if (auto *found = std::get_if<KernelFound>(&question)) {
    Expected<Reply> reply = AddKernel(*found);
    if (reply)
      return *reply;
    report(Fail("{0} runs undebugged: {1}", GetName(*found),
                toString(reply.takeError())));
    return Reply{};
  }

  if (std::holds_alternative<Flush>(question)) {
    AnnounceLoads();
  } else if (auto *unloading = std::get_if<BinaryUnloading>(&question)) {
    Unload([&](const Load &load) { return load.binary == unloading->binary; });
    m_binaries.erase(unloading->binary);
  } else if (auto *reset = std::get_if<DeviceResetting>(&question)) {
    Unload([&](const Load &load) { return load.device == reset->device; });
  } else if (auto *problem = std::get_if<Problem>(&question)) {
    report(Fail("{0}", Printable(problem->text.substr(0, kMaxNameSize))));
  } else {
    return AnswerAboutCopy(question);
  }
  return Reply{true};
}

std::optional<Reply> Conversation::AnswerAboutCopy(const Message &question) {
  auto *offer = std::get_if<LaunchOffered>(&question);
  if (offer) {
    auto known = m_kernels.find(offer->kernel);
    if (m_copies || known == m_kernels.end() ||
        !m_listener.WantsCopy(*known->second.kernel))
      return Reply{false};
    m_copies.emplace();
    return Reply{true};
  }
  if (!m_copies)
    return std::nullopt;

  auto *copied = std::get_if<LaunchCopied>(&question);
  if (auto *buffer = std::get_if<BufferCopied>(&question)) {
    m_copies->push_back({buffer->address,
                         buffer->full_size,
                         {buffer->bytes.begin(), buffer->bytes.end()},
                         {buffer->mask.begin(), buffer->mask.end()}});
  } else if (copied && m_kernels.contains(copied->launch.kernel)) {
    m_listener.OnCopiedBefore(
        m_devices[m_kernels[copied->launch.kernel].device],
        {Describe(copied->launch), std::exchange(*m_copies, {})});
  } else if (std::holds_alternative<LaunchEnded>(question)) {
    m_listener.OnCopiedAfter(*std::exchange(m_copies, std::nullopt));
  } else {
    return std::nullopt;
  }
  return Reply{true};
}

KernelLaunch Conversation::Describe(const Launched &launch) {
  size_t count = launch.placeholders.size() / sizeof(Placeholder);
  std::vector<Placeholder> placeholders(count);
  launch.placeholders.copy(reinterpret_cast<char *>(placeholders.data()),
                           count * sizeof(Placeholder));
  if (launch.has_tiling)
    placeholders.push_back(launch.tiling);
  return {m_kernels[launch.kernel].kernel,
          launch.stream,
          launch.blocks,
          {launch.arguments.begin(), launch.arguments.end()},
          launch.arguments_address,
          launch.arguments_size,
          std::move(placeholders),
          launch.has_tiling ? std::optional(launch.tiling.data_offset)
                            : std::nullopt,
          {launch.preamble.begin(), launch.preamble.end()}};
}

void Conversation::End() {
  if (!m_devices.empty())
    m_listener.OnProcessGone(m_pid);
}

Reply Conversation::Select(const DeviceSelected &selected) {
  DeviceIdentity device{m_pid,
                        selected.tgid,
                        selected.device,
                        selected.driver_id,
                        Printable(selected.soc),
                        std::string(selected.simulator_endpoint),
                        std::string(selected.acl_library)};
  bool accepted = true;
  if (!m_devices.contains(device.id))
    Unlocked([&] {
      if (Error error = m_listener.OnDeviceSelected(device)) {
        accepted = false;
        m_listener.OnProblem(m_pid, std::move(error));
      }
    });
  if (accepted)
    m_devices.emplace(device.id, device);
  return {accepted, m_kernel_timeout};
}

Expected<Reply> Conversation::AddKernel(const KernelFound &found) {
  if (!m_devices.contains(found.device))
    return Fail("device {0} is not being debugged", found.device);
  Expected<const Binary &> binary = GetBinary(found);
  if (!binary)
    return binary.takeError();
  Expected<const Kernel &> kernel = FindKernel(binary->image, found);
  if (!kernel)
    return kernel.takeError();
  uint64_t base = found.entry - kernel->entries.front().address;
  Expected<const Load &> load = GetLoad(found, *binary, base);
  if (!load)
    return load.takeError();

  auto loaded = std::make_shared<LoadedKernel>(kernel->name, load->image);
  for (const KernelEntry &entry : kernel->entries)
    loaded->entries.push_back(base + entry.address);
  if (found.name.empty())
    loaded->tiling_key = found.tiling_key;
  m_kernels[found.kernel] = {found.device, loaded};
  uint64_t flags = (load->announced ? 0 : KernelFound::kNewImage) |
                   (m_listener.Watches(*loaded) ? KernelFound::kWatched : 0);
  return Reply{true, flags,
               std::string_view(loaded->name).substr(0, kMaxNameSize)};
}

Expected<const Conversation::Binary &>
Conversation::GetBinary(const KernelFound &found) {
  if (auto known = m_binaries.find(found.binary); known != m_binaries.end())
    return known->second;
  std::string path(found.path);
  Expected<DeviceImage> image = DeviceImage::Create(
      SharedBytes::Own({found.elf.begin(), found.elf.end()}),
      path.empty() ? "its binary" : Printable(path));
  if (!image)
    return image.takeError();
  return m_binaries.emplace(found.binary, Binary{*image, path}).first->second;
}

Expected<const Conversation::Load &>
Conversation::GetLoad(const KernelFound &found, const Binary &binary,
                      uint64_t base) {
  for (const Load &load : llvm::reverse(m_loads))
    if (load.device == found.device && load.binary == found.binary &&
        load.image->base == base)
      return load;

  Expected<llvm::ArrayRef<uint8_t>> loaded = binary.image.GetLoadImage();
  if (!loaded)
    return loaded.takeError();
  if (base > found.entry || base + loaded->size() < base)
    return Fail("the runtime has it at {0:x}, where its binary cannot lie",
                found.entry);
  // The runtime drops code in ways that pass no hook.
  Unload([&](const Load &load) {
    return load.device == found.device &&
           load.image->base < base + loaded->size() &&
           base < load.image->base + load.image->size;
  });
  return m_loads.emplace_back(
      found.device, found.binary,
      std::make_shared<LoadedImage>(base, loaded->size(),
                                    binary.image.GetBytes(), binary.path));
}

void Conversation::AnnounceLoads() {
  for (Load &load : m_loads)
    if (!std::exchange(load.announced, true))
      Unlocked([&, &device = m_devices[load.device]] {
        m_listener.OnImageLoaded(device, load.image);
      });
}

void Conversation::Unload(llvm::function_ref<bool(const Load &)> is_leaving) {
  for (const Load &load : llvm::make_filter_range(m_loads, is_leaving)) {
    std::erase_if(m_kernels, [&](const auto &known) {
      return known.second.kernel->image == load.image;
    });
    if (load.announced)
      Unlocked([&, &device = m_devices[load.device]] {
        m_listener.OnImageUnloaded(device, *load.image);
      });
  }
  std::erase_if(m_loads, is_leaving);
}

void Conversation::Unlocked(llvm::function_ref<void()> call) {
  m_lock->unlock();
  call();
  m_lock->lock();
}

} // namespace ascend::stub
