// libprotobuf's classes and wirespan's structs, for the same schemas, in one translation unit.
#include <string>

#include "round_trip.hpp"
#include "shapes.pb.h"
#include "shapes.wirespan.hpp"

TEST_CASE("a generated header stands beside libprotobuf's for the same schema") {
  hostile::shapes::Imports theirs;
  theirs.mutable_bare()->set_id(1);
  theirs.mutable_time()->set_seconds(2);

  const wire::Bare bare{.id = 1};
  const google::protobuf::wire::Timestamp time{.seconds = 2};
  check_round_trip(hostile::shapes::wire::Imports{.bare = &bare, .time = &time},
                   theirs.SerializeAsString());
}
