#include "libascend/isa/AiCore.h"
#include "libascend/isa/Targets.h"

#include <gtest/gtest.h>

using namespace ascend;

namespace {

constexpr uint64_t kAddress = 0x1000;

const InstructionSet &For(TargetFlags flags, uint32_t mark = 0) {
  return GetInstructionSet(ImageTarget::FromFlags(uint32_t(flags) | mark));
}

const InstructionSet &k910B = For(TargetFlags::Ascend910BVector);

std::optional<Instruction> Decode(std::vector<uint32_t> words,
                                  const InstructionSet &set = k910B,
                                  Position position = Position::Scalar) {
  return set.Decode(
      {reinterpret_cast<uint8_t *>(words.data()), 4 * words.size()}, kAddress,
      position);
}

std::string Show(uint32_t word, const InstructionSet &set = k910B) {
  InstructionText text = set.GetText(*Decode({word}, set));
  return llvm::StringRef((text.mnemonic + " " + text.operands).str())
      .rtrim()
      .str();
}

} // namespace

// The vendor's simulator logged each of these words with this mnemonic and
// these operands; see docs/binaries.md.
TEST(AiCore, AgreesWithTheSimulatorTraces) {
  const std::pair<uint32_t, const char *> traced[] = {
      {0x073a7f80, "MOV_XD_IMM X29, #0x7f80"},
      {0x07970408, "MOVK X11, #0x408, LSL #32"},
      {0x100e3000, "MOVX8_XD_IMM X7, #0x3000"},
      {0x029e3880, "MOV_XD_SPR X15, SYS_VA_BASE"},
      {0x021f0880, "MOV_XD_SPR X15, COREID"},
      {0x02004880, "MOV_XD_SPR X0, PARA_BASE"},
      {0x02061880, "MOV_XD_SPR X3, BLOCKID"},
      {0x02075900, "MOV_SPR_XN CTRL, X21"},
      {0x028c1900, "MOV_SPR_XN MOV_PAD_VAL, X1"},
      {0x003bd781, "ADD.S64 X29, X29, X15"},
      {0x00003003, "MUL.S64 X0, X3, X0"},
      {0x003af884, "MADD.S64 X29, X15, X17"},
      {0x00003005, "DIV.S64 X0, X3, X0"},
      {0x00000106, "REM.S64 X0, X0, X2"},
      {0x00def80a, "AND.B64 X15, X15, X16"},
      {0x00e42309, "SEL.B64 X18, X2, X6"},
      {0x02271080, "NEG.S64 X19, X17"},
      {0x02c00212, "SHL.B64 X0, #18"},
      {0x02863980, "SIGNEXT.S32 X3, X3"},
      {0x026b8b01, "INSERT_XD X21, #1, POS #56, LEN #1"},
      {0x083dd788, "ADD_IMM.S64 X30, X29, #1928"},
      {0x0a410010, "CMP_IMM.S64.NE X16, #16"},
      {0x03c20018, "LD_XD_XN_IMM.B64 X1, [X0, #24]"},
      {0x09842000, "LDP_XI_XJ_XN.B32 X2, X0, [X2, #0]"},
      {0x4020ff9b, "JUMPC 0xe6c"},
      {0x40a01081, "SET_FLAG MTE2, VEC, #1"},
      {0x40c01600, "WAIT_FLAG MTE3, MTE2, #0"},
      {0x40e01800, "BAR ALL"},
      {0x402ef000, "DCCI [X15], ENTIRE, #0"},
      {0x41400000, "NOP"},
      {0x41600000, "END"},
      {0x80400084, "MOVEMASK MASK[1], X1"},
      {0x8c693580, "VCONV.F16_F32.R [X20], [X19], X11"},
      {0x8c294688, "VCONV.F32_F16.R [X20], [X20], X13"},
      {0x83e942b0, "VLN.F32 [X20], [X20], X12"},
      {0x97694731, "VMULS.F16 [X20], [X20], X14, X12"},
      {0x6ba60405, "MOV_SRC_TO_DST_ALIGN.B16 UB[X19], OUT[X0], X8, X1"},
      {0x6be33405, "MOV_SRC_TO_DST_ALIGN.B16 OUT[X17], UB[X19], X8, X1"},
  };
  for (auto [word, text] : traced)
    EXPECT_EQ(Show(word), text);
}

TEST(AiCore, SplitAndSignedFields) {
  EXPECT_EQ(Show(0x0f960a00), "STI_XN_IMM.B32 #0, [X0, #1488]");
  EXPECT_EQ(Show(0x0f27e002), "STI_XN_IMM.B8 #-1, [X30, #-1664]");
  EXPECT_EQ(Show(0x09a21ba1), "STP_XI_XJ_XN.B32 X17, X23, [X1, #16]");
  EXPECT_EQ(Show(0x04c01fd8), "ST_XD_XN_IMM.B64 X0, [X1, #-40]");
  EXPECT_EQ(Show(0x1314d001), "LD_XD_XN_IMM.B8 X10, [X13], #1");
  EXPECT_EQ(Show(0x4a1183e0), "JUMPCMP.U64.GE X1, X0, 0x107c");
  EXPECT_EQ(Show(0x41b50002), "ADRP X21, 0x3000");
  EXPECT_EQ(Show(0x40a44103), "SET_FLAG SCALAR, FIXP, #7");
}

TEST(AiCore, UnknownWordsShowTheirUnitAndNoGuess) {
  EXPECT_EQ(Show(0x1f000000), "<scalar> 0x1f000000");
  EXPECT_EQ(Show(0x0000006e), "<scalar> 0x0000006e") << "no such condition";
  EXPECT_EQ(Show(0x0f000003), "<scalar> 0x0f000003") << "no such constant";
  EXPECT_EQ(Show(0x44000000), "<flow> 0x44000000");
  EXPECT_EQ(Show(0xff000000), "<cube> 0xff000000");
  EXPECT_EQ(Decode({0x44000000})->flow, Flow::Unknown);
  EXPECT_EQ(Decode({0xff000000})->flow, Flow::Sequential);
}

TEST(AiCore, NoRowIsHiddenByAnEarlierOne) {
  using namespace aicore;
  const std::tuple<uint32_t, uint32_t, const char *> rows[] = {
#define ROW(opcode, match, mask, families, text) {match, mask, text},
#include "libascend/isa/AiCore.def"
  };
  for (auto [match, mask, text] : rows) {
    bool is_reached = false;
    for (Word word : {Word{match}, Word{match | (1 << 22 & ~mask)},
                      Word{match | (1 & ~mask)}})
      for (Family family : {aicore::k910B, k950})
        if (const Row *row = FindRow(word, family); row && row->text == text)
          is_reached = !GetText(*row, word, 0).mnemonic.empty();
    EXPECT_TRUE(is_reached) << text;
  }
}

TEST(AiCore, ChipsDiffer) {
  EXPECT_EQ(Show(0x03861010, For(TargetFlags::Ascend950Vector)),
            "ST_XD_XN_IMM.B32 X3, [X1, #16]");
  EXPECT_EQ(Show(0x03861010, For(TargetFlags::Ascend310B)),
            "LD_XD_XN_IMM.B32 X3, [X1, #16]");
  EXPECT_EQ(Show(0x03861010, For(TargetFlags(0xab0000))),
            "<scalar> 0x03861010");
  EXPECT_EQ(Show(0x85483104, For(TargetFlags::Ascend310P)),
            "<vector> 0x85483104");
}

TEST(AiCore, Flow) {
  EXPECT_EQ(Decode({0x4000fffe})->flow, Flow::Jump);
  EXPECT_EQ(Decode({0x4000fffe})->target, kAddress - 8);
  EXPECT_EQ(Decode({0x48047fe0})->flow, Flow::ConditionalJump);
  EXPECT_EQ(Decode({0x48047fe0})->target, kAddress - 4);
  EXPECT_EQ(Decode({0x40400010})->flow, Flow::Call);
  EXPECT_EQ(Decode({0x4061f000})->flow, Flow::Return);
  EXPECT_EQ(Decode({kEndWord})->flow, Flow::End);
  EXPECT_EQ(Decode({kAssertWord})->flow, Flow::Trap);
  EXPECT_EQ(Decode({kBreakpointWord})->flow, Flow::Trap);
  EXPECT_EQ(Decode({0x402ef000})->flow, Flow::Sequential) << "DCCI, not JUMPC";
  EXPECT_EQ(Decode({0x41200000})->flow, Flow::Unknown);
  EXPECT_EQ(Decode({}), std::nullopt);
}

TEST(AiCore, FarJumpGoesBackwards) {
  Instruction jump = *Decode({0x40027000});
  EXPECT_EQ(jump.flow, Flow::IndirectJump);
  EXPECT_EQ(jump.register_target->number, 7);
  EXPECT_EQ(jump.register_target->Resolve(0x3ffffffffffe), kAddress - 8);
  EXPECT_EQ(Decode({0x40241000})->register_target->Resolve(0x100), 0x400U);
}

/// The last word, after the others.
std::pair<Flow, std::optional<uint64_t>>
Resolve(std::vector<uint32_t> words, const InstructionSet &set = k910B) {
  Instruction jump = *Decode({words.back()}, set);
  set.ResolveFarTarget(
      jump, {reinterpret_cast<uint8_t *>(words.data()), 4 * words.size() - 4});
  return {jump.flow, jump.target};
}

TEST(AiCore, FarTargets) {
  using Way = std::pair<Flow, std::optional<uint64_t>>;
  auto after_moves = [](uint32_t word) { // X3 = -2
    return Resolve({0x0706fffe, 0x0747ffff, 0x0787ffff, word});
  };
  EXPECT_EQ(after_moves(0x40023000), Way(Flow::Jump, kAddress - 8));
  EXPECT_EQ(after_moves(0x40223000), Way(Flow::ConditionalJump, kAddress - 8));
  EXPECT_EQ(after_moves(0x40423000), Way(Flow::Call, kAddress - 8));
  EXPECT_EQ(after_moves(0x40424000), Way(Flow::IndirectCall, std::nullopt));
}

TEST(StandIn, FarTargets) {
  using Way = std::pair<Flow, std::optional<uint64_t>>;
  auto after_auipc = [](uint32_t word) { // auipc x31, 1
    return Resolve({0x00001f97, word},
                   For(TargetFlags::Ascend910BVector, kStandInMark));
  };
  EXPECT_EQ(after_auipc(0x010f8fe7), Way(Flow::Call, kAddress + 0x100c));
  EXPECT_EQ(after_auipc(0x010f8067), Way(Flow::Jump, kAddress + 0x100c));
  EXPECT_EQ(after_auipc(0x01050fe7), Way(Flow::IndirectCall, std::nullopt));
}

TEST(AiCore, Synchronization) {
  Synchronization wait = *Decode({0x40c20684})->synchronization;
  EXPECT_EQ(GetPipeName(wait.from_pipe), "VEC");
  EXPECT_EQ(GetPipeName(wait.to_pipe), "MTE3");
  EXPECT_TRUE(wait.flag->in_register);
  EXPECT_EQ(wait.flag->value, 1);
  EXPECT_EQ(Decode({0x41ec000e})->flow, Flow::CrossCoreWait);
  EXPECT_EQ(Decode({0x41ec000e})->synchronization->flag->value, 14);
  EXPECT_EQ(Decode({0x41f01404})->synchronization->flag->Resolve(0xe01), 14);
}

TEST(AiCore, VectorFunctions) {
  const InstructionSet &set = For(TargetFlags::Ascend950Vector);
  Instruction launch = *Decode({0x15220400, 0x15e0069c}, set);
  EXPECT_EQ(launch.size, 8);
  EXPECT_EQ(launch.flow, Flow::VectorLaunch);
  EXPECT_EQ(launch.register_target->number, 2);
  EXPECT_EQ(Decode({0x15600194, 0x15e00164}, set)->target, kAddress + 0x650);
  EXPECT_EQ(Decode({0x15220400}, set), std::nullopt);
  EXPECT_EQ(Decode({0x000e005d, 0, 1, 0}, set, Position::Simt)->size, 16);
  EXPECT_EQ(Decode({0x06a6029c, 0}, set, Position::Simt)->flow, Flow::End);
  EXPECT_EQ(Decode({0xc0000017}, set, Position::Simd)->flow, Flow::End);
}

TEST(StandIn, FollowsFromTheFlags) {
  const InstructionSet &set = For(TargetFlags::Ascend910BVector, kStandInMark);
  EXPECT_EQ(Show(0xff0f0f13, set), "addi x30, x30, -16");
  EXPECT_EQ(Show(0x00b50463, set), "beq x10, x11, 0x1008");
  EXPECT_EQ(Decode({0x000f8067}, set)->flow, Flow::Return);
  EXPECT_EQ(Decode({0x01000fef}, set)->flow, Flow::Call);
  EXPECT_EQ(Decode({kEndWord}, set)->flow, Flow::End);
  EXPECT_EQ(Show(0xffffffff, set), "<unknown> 0xffffffff");
}
