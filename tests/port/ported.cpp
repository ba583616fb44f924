// The upgrade of original.cpp, ported to `Mutable` by docs/from-libprotobuf.md.
#include <algorithm>
#include <cstdint>
#include <map>
#include <proxy.wirespan.mutable.hpp>
#include <utility>
#include <vector>
#include <wirespan/wirespan.hpp>

#include "upgrade.hpp"

namespace ported {
namespace {

namespace pb = proxy::wire;
using Backend = wirespan::Mutable<pb::Backend>;
using Config = wirespan::Mutable<pb::Config>;
using Route = wirespan::Mutable<pb::Route>;

constexpr wirespan::Extensions known = wirespan::extensions<pb::owner, pb::old_limit, pb::notes>;

// These pointers are kept while more backends are added.
using BackendsByName = std::map<std::string, Backend*>;

void gather_old_fields(Config* config) {
  Backend* defaults = &config->defaults.edit();
  if (!defaults->timeout_us.has_value()) {
    defaults->timeout_us = std::int64_t{config->old_timeout_ms()} * 1000;
  }
  config->old_timeout_ms = {};
  if (!config->old_hosts.empty()) {
    Backend* primary = &config->backends.emplace_back();
    Backend* spare = &config->backends.emplace_back();
    primary->name = "primary";
    std::swap(primary->hosts, config->old_hosts);
    primary->tls = std::exchange(config->old_tls, {});
    *spare = *primary;
    spare->name.edit().append("-spare");
    spare->hosts.pop_back();
  } else if (config->old_tls.has_value()) {
    merge(defaults->tls.edit(), config->old_tls()).value();
    config->old_tls = {};
  }
}

void apply_labels(Config* config) {
  auto& labels = config->labels;
  if (const auto found = labels.find("balance"); found != labels.end()) {
    if (const auto balance = wirespan::enum_from_name<pb::Backend::Balance>(found->second)) {
      config->defaults.edit().balance = *balance;
    }
    labels.erase(found);
  }
  for (auto label = labels.begin(); label != labels.end();) {
    label = label->second.empty() ? labels.erase(label) : std::next(label);
  }
  labels.insert({"policy", std::string(wirespan::enum_name(config->defaults().balance()))});
}

void apply_extensions(Config* config) {
  if (const auto owner = get_extension(*config, pb::owner).value(); owner.has_value()) {
    config->labels["owner"] = owner();
    set_extension(*config, pb::owner, {}).value();
  }
  if (const auto limit = get_extension(*config, pb::old_limit).value(); limit.has_value()) {
    merge(config->limits["/"], limit()).value();
    set_extension(*config, pb::old_limit, {}).value();
  }
  auto notes = get_extension(*config, pb::notes).value();
  notes.push_back("upgraded from " + std::to_string(config->version()));
  set_extension(*config, pb::notes, notes).value();
}

void retire_disabled_backends(Config* config) {
  for (const Backend& backend : config->backends) {
    if (backend.disabled()) config->retired.push_back(backend);
  }
  erase_if(config->backends, [](const Backend& backend) { return backend.disabled(); });
}

void upgrade_route(Route* route, Config* config, BackendsByName* backends) {
  using Case = pb::Route::Action::Case;
  switch (route->action.which()) {
    case Case::old_backend: {
      const std::string name = route->action.old_backend();
      route->action.forward.edit().backend = name;
      break;
    }
    case Case::old_status: {
      const int status = route->action.old_status();
      route->action = {};
      if (status / 100 == 3) route->action.redirect.edit().status = status;
      break;
    }
    case Case::old_inline: {
      Backend released = std::move(route->action.old_inline.edit());
      route->action.old_inline = {};
      Backend* added = &config->backends.emplace_back();
      std::swap(*added, released);
      added->name = "inline-" + std::to_string(config->backends.size());
      (*backends)[added->name()] = added;
      route->action.forward.edit().backend = added->name();
      break;
    }
    case Case::redirect:
      if (route->action.redirect().url().empty()) route->action.redirect = {};
      break;
    case Case::forward:
    case Case::none: break;
  }
  if (route->action.forward.has_value()) {
    auto* forward = &route->action.forward.edit();
    Backend*& backend = (*backends)[forward->backend()];
    if (backend == nullptr) {
      backend = &config->backends.emplace_back();
      backend->name = forward->backend();
    }
    if (route->priority() > 0) backend->balance = pb::Backend::Balance::LEAST_LOADED;
    if (config->limits.contains(route->prefix())) {
      forward->limit.edit() = config->limits.at(route->prefix());
    }
  }
  for (Route& child : route->children) upgrade_route(&child, config, backends);
  if (route->action.which() == Case::none && route->children.size() == 1) {
    Route only;
    std::swap(only, route->children[0]);
    only.prefix.edit().insert(0, route->prefix());
    *route = std::move(only);
  }
}

void order_routes(Config* config, BackendsByName* backends) {
  auto& routes = config->routes;
  if (config->fallback.has_value()) routes.push_back(std::exchange(config->fallback, {})());
  if (routes.empty()) return;
  Route* first_written = &routes[0];
  std::size_t top = 0;
  for (std::size_t i = 1; i < routes.size(); ++i) {
    if (routes[i].priority() > routes[top].priority()) top = i;
  }
  routes.swap_elements(0, top);
  first_written->priority = first_written->priority() + 100;
  for (Route& route : routes) upgrade_route(&route, config, backends);
  if (routes.back().prefix().empty()) {
    config->fallback = std::move(routes.back());
    routes.pop_back();
  }
}

void fill_in_defaults(Config* config) {
  for (Backend& backend : config->backends) {
    Backend filled(config->defaults());
    merge(filled, backend).value();
    std::swap(backend, filled);
    if (backend.tls.has_value() && encoded_size(backend.tls()).value() == 0) backend.tls = {};
  }
  config->defaults.edit() = {};
  for (auto& [prefix, limit] : config->limits) limit.burst = limit.burst() * 2;
}

void tidy_ports(Config* config) {
  auto& ports = config->ports;
  std::sort(ports.begin(), ports.end());
  ports.erase(std::unique(ports.begin(), ports.end()), ports.end());
  if (ports.size() > 3) ports.resize(3);
  if (ports.empty()) ports.push_back(80);
}

}  // namespace

std::optional<std::string> upgrade(const std::string& bytes) {
  Config config;
  if (!decode_into(config, bytes, {.extensions = known})) return std::nullopt;
  if (config.version() < 2) {
    gather_old_fields(&config);
    apply_labels(&config);
    apply_extensions(&config);
    BackendsByName backends;
    for (Backend& backend : config.backends) {
      if (!backend.disabled()) backends[backend.name()] = &backend;
    }
    retire_disabled_backends(&config);
    order_routes(&config, &backends);
    fill_in_defaults(&config);
    tidy_ports(&config);
    config.version = 2;
  }
  std::string result;
  if (!append_to(result, config, {.canonical = true, .extensions = known})) return std::nullopt;
  return result;
}

}  // namespace ported
