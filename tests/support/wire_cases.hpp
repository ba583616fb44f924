// The rows of cases.tsv, each with its message type.
#pragma once

#include <wirespan/wirespan.hpp>

#include "cases.hpp"
#include "catch.hpp"
#include "files.hpp"

namespace support {

/// Calls `check<M>(row)` with every row, good or bad.
void check_wire_cases(auto check) {
  namespace p2 = wirecases::p2::wire;
  namespace p3 = wirecases::p3::wire;
  for (const WireCase& row : wire_cases()) {
    INFO(row.name);
    if (row.message == wirespan::type_name<p3::All>) {
      check.template operator()<p3::All>(row);
    } else if (row.message == wirespan::type_name<p2::All>) {
      check.template operator()<p2::All>(row);
    } else if (row.message == wirespan::type_name<p2::Need>) {
      check.template operator()<p2::Need>(row);
    } else {
      REQUIRE(row.message == wirespan::type_name<p2::NeedBox>);
      check.template operator()<p2::NeedBox>(row);
    }
  }
}

}
