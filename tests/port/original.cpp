// The upgrade, as a user of libprotobuf's classes writes it. ported.cpp follows it line by line.
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <proxy.pb.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "upgrade.hpp"

namespace original {
namespace {

using proxy::Backend;
using proxy::Config;
using proxy::Limit;
using proxy::Route;

// These pointers are kept while more backends are added.
using BackendsByName = std::map<std::string, Backend*>;

void gather_old_fields(Config* config) {
  Backend* defaults = config->mutable_defaults();
  if (!defaults->has_timeout_us()) {
    defaults->set_timeout_us(std::int64_t{config->old_timeout_ms()} * 1000);
  }
  config->clear_old_timeout_ms();
  if (config->old_hosts_size() > 0) {
    Backend* primary = config->add_backends();
    Backend* spare = config->add_backends();
    primary->set_name("primary");
    primary->mutable_hosts()->Swap(config->mutable_old_hosts());
    primary->set_allocated_tls(config->release_old_tls());
    spare->CopyFrom(*primary);
    spare->mutable_name()->append("-spare");
    spare->mutable_hosts()->RemoveLast();
  } else if (config->has_old_tls()) {
    defaults->mutable_tls()->MergeFrom(config->old_tls());
    config->clear_old_tls();
  }
}

void apply_labels(Config* config) {
  auto& labels = *config->mutable_labels();
  if (const auto found = labels.find("balance"); found != labels.end()) {
    Backend::Balance balance{};
    if (Backend::Balance_Parse(found->second, &balance)) {
      config->mutable_defaults()->set_balance(balance);
    }
    labels.erase(found);
  }
  for (auto label = labels.begin(); label != labels.end();) {
    label = label->second.empty() ? labels.erase(label) : std::next(label);
  }
  labels.insert({"policy", Backend::Balance_Name(config->defaults().balance())});
}

void apply_extensions(Config* config) {
  if (config->HasExtension(proxy::owner)) {
    (*config->mutable_labels())["owner"] = config->GetExtension(proxy::owner);
    config->ClearExtension(proxy::owner);
  }
  if (config->HasExtension(proxy::old_limit)) {
    (*config->mutable_limits())["/"].MergeFrom(config->GetExtension(proxy::old_limit));
    config->ClearExtension(proxy::old_limit);
  }
  config->AddExtension(proxy::notes, "upgraded from " + std::to_string(config->version()));
}

void retire_disabled_backends(Config* config) {
  auto* backends = config->mutable_backends();
  int kept = 0;
  for (int i = 0; i < backends->size(); ++i) {
    if (backends->Get(i).disabled()) {
      *config->add_retired() = backends->Get(i);
    } else {
      backends->SwapElements(i, kept++);
    }
  }
  backends->DeleteSubrange(kept, backends->size() - kept);
}

void upgrade_route(Route* route, Config* config, BackendsByName* backends) {
  switch (route->action_case()) {
    case Route::kOldBackend: {
      const std::string name = route->old_backend();
      route->mutable_forward()->set_backend(name);
      break;
    }
    case Route::kOldStatus: {
      const int status = route->old_status();
      route->clear_action();
      if (status / 100 == 3) route->mutable_redirect()->set_status(status);
      break;
    }
    case Route::kOldInline: {
      const std::unique_ptr<Backend> released(route->release_old_inline());
      Backend* added = config->add_backends();
      added->Swap(released.get());
      added->set_name("inline-" + std::to_string(config->backends_size()));
      (*backends)[added->name()] = added;
      route->mutable_forward()->set_backend(added->name());
      break;
    }
    case Route::kRedirect:
      if (route->redirect().url().empty()) route->clear_redirect();
      break;
    case Route::kForward:
    case Route::ACTION_NOT_SET: break;
  }
  if (route->has_forward()) {
    Route::Forward* forward = route->mutable_forward();
    Backend*& backend = (*backends)[forward->backend()];
    if (backend == nullptr) {
      backend = config->add_backends();
      backend->set_name(forward->backend());
    }
    if (route->priority() > 0) backend->set_balance(Backend::LEAST_LOADED);
    if (config->limits().contains(route->prefix())) {
      *forward->mutable_limit() = config->limits().at(route->prefix());
    }
  }
  for (Route& child : *route->mutable_children()) upgrade_route(&child, config, backends);
  if (route->action_case() == Route::ACTION_NOT_SET && route->children_size() == 1) {
    Route only;
    only.Swap(route->mutable_children(0));
    only.mutable_prefix()->insert(0, route->prefix());
    *route = std::move(only);
  }
}

void order_routes(Config* config, BackendsByName* backends) {
  auto* routes = config->mutable_routes();
  if (config->has_fallback()) routes->AddAllocated(config->release_fallback());
  if (routes->empty()) return;
  // The pointer follows its route to its new place.
  Route* first_written = routes->Mutable(0);
  int top = 0;
  for (int i = 1; i < routes->size(); ++i) {
    if (routes->Get(i).priority() > routes->Get(top).priority()) top = i;
  }
  routes->SwapElements(0, top);
  first_written->set_priority(first_written->priority() + 100);
  for (Route& route : *routes) upgrade_route(&route, config, backends);
  if (routes->rbegin()->prefix().empty()) config->set_allocated_fallback(routes->ReleaseLast());
}

void fill_in_defaults(Config* config) {
  for (Backend& backend : *config->mutable_backends()) {
    Backend filled(config->defaults());
    filled.MergeFrom(backend);
    backend.Swap(&filled);
    if (backend.has_tls() && backend.tls().ByteSizeLong() == 0) backend.clear_tls();
  }
  config->mutable_defaults()->Clear();
  for (auto& [prefix, limit] : *config->mutable_limits()) limit.set_burst(limit.burst() * 2);
}

void tidy_ports(Config* config) {
  auto* ports = config->mutable_ports();
  std::sort(ports->begin(), ports->end());
  ports->erase(std::unique(ports->begin(), ports->end()), ports->end());
  if (ports->size() > 3) ports->Truncate(3);
  if (ports->empty()) ports->Add(80);
}

}  // namespace

std::optional<std::string> upgrade(const std::string& bytes) {
  Config config;
  if (!config.ParseFromString(bytes)) return std::nullopt;
  if (config.version() < 2) {
    gather_old_fields(&config);
    apply_labels(&config);
    apply_extensions(&config);
    BackendsByName backends;
    for (Backend& backend : *config.mutable_backends()) {
      if (!backend.disabled()) backends[backend.name()] = &backend;
    }
    retire_disabled_backends(&config);
    order_routes(&config, &backends);
    fill_in_defaults(&config);
    tidy_ports(&config);
    config.set_version(2);
  }
  std::string result;
  {
    google::protobuf::io::StringOutputStream stream(&result);
    google::protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    if (!config.SerializeToCodedStream(&coded)) return std::nullopt;
  }
  return result;
}

}  // namespace original
