#include "libascend/support/Text.h"

#include <gtest/gtest.h>

using ascend::Printable;

TEST(Printable, KeepsText) { EXPECT_EQ(Printable("add 算子"), "add 算子"); }

TEST(Printable, EscapesControlsAndStrayBytes) {
  EXPECT_EQ(Printable("a\x1b[2J\n"), "a\\x1b[2J\\x0a");
  EXPECT_EQ(Printable("\xc2\x9b"), "\\xc2\\x9b");
  // It would show the rest of the line backwards.
  EXPECT_EQ(Printable("\u202e"), "\\xe2\\x80\\xae");
  EXPECT_EQ(Printable("\xe7\xae"), "\\xe7\\xae");
}
