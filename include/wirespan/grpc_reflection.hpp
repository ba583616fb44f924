// gRPC's server reflection, answered from a descriptor set. Link wirespan::grpc.
#pragma once

#include <grpcpp/impl/server_builder_option.h>
#include <grpcpp/impl/server_builder_plugin.h>

#include "grpc.hpp"
#include "internal/adapters/reflection_protocol.hpp"
#include "internal/adapters/symbol_index.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// Lets tools such as grpcurl list, describe and call a server's methods. It must outlive the
/// server.
class GrpcReflection {
 public:
  GrpcReflection() {
    using Method = GrpcMethod<Request, Response, GrpcKind::bidirectional>;
    const auto serve = [this](grpc::ServerContext&, GrpcReader<Request>& requests,
                              GrpcWriter<Response>& responses) {
      for (Owned<Request> request; requests.read(request);) {
        Arena arena;
        if (!responses.write(answer(*request, arena))) break;
      }
      return grpc::Status::OK;
    };
    service_.add(Method{"/grpc.reflection.v1.ServerReflection/ServerReflectionInfo"}, serve);
    service_.add(Method{"/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"}, serve);
  }
  GrpcReflection(const GrpcReflection&) = delete;
  GrpcReflection& operator=(const GrpcReflection&) = delete;
  ~GrpcReflection() = default;

  /// Takes a copy of what `protoc --include_imports -o` wrote, in place of any before it. Several
  /// sets may be joined end to end, and may share files that declare the same. `services` are the
  /// full names to list: by default, all in the set. Call it before the server starts. A failure is
  /// `INVALID_ARGUMENT`, and changes nothing.
  template <class = void>
  [[nodiscard]] grpc::Status load(detail::BytesArgument descriptor_set,
                                  std::vector<std::string> services = {}) {
    auto loaded = std::make_unique<Schemas>();
    loaded->set = std::string_view(descriptor_set);
    const std::string problem = loaded->index.load(loaded->set);
    if (!problem.empty()) return invalid(problem);
    const std::set<std::string>& declared = loaded->index.services();
    if (services.empty()) services.assign(declared.begin(), declared.end());
    for (const std::string& name : services) {
      if (!declared.contains(name)) return invalid("the descriptor set has no service " + name);
    }
    loaded->listed = std::move(services);
    schemas_ = std::move(loaded);
    return {};
  }

  /// Adds the service to one server, in place of that of libgrpc++_reflection if that is linked.
  void register_with(grpc::ServerBuilder& builder) {
    builder.SetOption(std::make_unique<WithoutStockReflection>()).RegisterService(&service_);
  }

 private:
  using Request = detail::reflection::Request;
  using Response = detail::reflection::Response;

  struct Schemas {
    std::string set;
    detail::SymbolIndex index;
    std::vector<std::string> listed;
  };

  struct WithoutStockReflection : grpc::ServerBuilderOption {
    void UpdateArguments(grpc::ChannelArguments* /*arguments*/) override {}
    void UpdatePlugins(std::vector<std::unique_ptr<grpc::ServerBuilderPlugin>>* plugins) override {
      std::erase_if(*plugins, [](auto& each) { return each->name() == "proto_server_reflection"; });
    }
  };

  static grpc::Status invalid(const std::string& problem) {
    return {grpc::StatusCode::INVALID_ARGUMENT, detail::printable(problem)};
  }

  /// The response refers to the request, the arena and the set.
  Response answer(const Request& request, Arena& arena) const {
    namespace protocol = detail::reflection;
    const detail::SymbolIndex& index = schemas_->index;
    Response response{.valid_host = request.host, .original_request = &request};
    const auto refuse = [&](grpc::StatusCode code, const std::string& reason) {
      response.error_response =
          arena.make(protocol::Refusal{code, arena.copy(detail::printable(reason))});
    };
    const auto send = [&](const detail::SymbolIndex::File* file, const std::string& wanted) {
      if (file == nullptr) return refuse(grpc::StatusCode::NOT_FOUND, "there is no " + wanted);
      response.file_descriptor_response.edit(
          arena, [&](auto& found) { found.file = arena.array(index.with_imports(*file)); });
    };

    if (request.file_by_filename.has_value()) {
      const std::string name(request.file_by_filename());
      send(index.file(name), "file " + name);
    } else if (request.file_containing_symbol.has_value()) {
      const std::string name(request.file_containing_symbol());
      send(index.file_of(name), "symbol " + name);
    } else if (request.file_containing_extension.has_value()) {
      const protocol::ExtensionKey key = request.file_containing_extension();
      const std::string name(key.containing_type);
      const auto* const all = index.extensions_of(name);
      send(all != nullptr && all->contains(key.extension_number) ? all->at(key.extension_number)
                                                                 : nullptr,
           "extension " + std::to_string(key.extension_number) + " of " + name);
    } else if (request.all_extension_numbers_of_type.has_value()) {
      const std::string name(request.all_extension_numbers_of_type());
      const auto* const all = index.extensions_of(name);
      if (all == nullptr) {
        refuse(grpc::StatusCode::NOT_FOUND, "there is no message " + name);
        return response;
      }
      std::vector<std::int32_t> numbers;
      for (const auto& extension : *all) numbers.push_back(extension.first);
      response.all_extension_numbers_response =
          arena.make(protocol::Numbers{arena.copy(name), arena.array(numbers)});
    } else if (request.list_services.has_value()) {
      std::vector<protocol::Service> services;
      for (const std::string& name : schemas_->listed) services.push_back({name});
      response.list_services_response.edit(
          arena, [&](auto& list) { list.service = arena.array(services); });
    } else {
      refuse(grpc::StatusCode::UNIMPLEMENTED, "the request asks for nothing that is known here");
    }
    return response;
  }

  std::unique_ptr<const Schemas> schemas_ = std::make_unique<Schemas>();
  GrpcService service_;
};

}
