#include "kube/client/plugin.hpp"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "kube/client/program.hpp"
#include "kube/client/setting.hpp"
#include "status/json.hpp"

namespace podproof::client {
namespace {

std::string execInfo(const Plugin& plugin, bool interactive) {
  nlohmann::json info;
  info["apiVersion"] = plugin.apiVersion;
  info["kind"] = "ExecCredential";
  info["spec"]["interactive"] = interactive;
  if (!plugin.clusterJson.empty()) {
    info["spec"]["cluster"] = nlohmann::json::parse(plugin.clusterJson);
  }
  return status::printLine(info);
}

Pem pemInOutput(const Setting& setting, const std::string& label) {
  Pem pem{.data = textOf(setting)};
  if (pem.present() && !holdsPem(pem.data, label)) setting.fail("expected a PEM " + label);
  return pem;
}

Identity readOutput(const Setting& output, const std::string& apiVersion) {
  if (!output.isMap()) output.fail("expected an ExecCredential");
  if (output["kind"].text("ExecCredential") != "ExecCredential") {
    output["kind"].fail("expected ExecCredential");
  }
  if (output["apiVersion"].text() != apiVersion) {
    output["apiVersion"].fail("expected " + apiVersion + ", as in the kubeconfig");
  }
  const Setting given = output["status"].required();
  Identity identity{.token = tokenIn(given["token"].text()),
                    .certificate = pemInOutput(given["clientCertificateData"], "CERTIFICATE"),
                    .key = pemInOutput(given["clientKeyData"], "PRIVATE KEY"),
                    .expiry = given["expirationTimestamp"].time()};
  if (given["token"].present() && identity.token.empty()) given["token"].fail(expectedToken);
  if (identity.certificate.present() != identity.key.present()) {
    given.fail("clientCertificateData and clientKeyData go together");
  }
  if (identity.token.empty() && !identity.key.present()) {
    given.fail("has neither a token nor a client certificate");
  }
  return identity;
}

}  // namespace

Identity runPlugin(const Plugin& plugin, std::chrono::milliseconds patience,
                   const Cancellation& cancellation) {
  // A space may mean that arguments were put into the command, and one of them may be a secret.
  const std::string& file = plugin.command.front();
  const bool oneWord = !tokenIn(file).empty();
  const std::string subject = plugin.place + ": " + (oneWord ? file : "the command") + " ";

  const bool interactive =
      plugin.interactive != Plugin::Interactive::never && isatty(STDIN_FILENO) == 1;
  if (!interactive && plugin.interactive == Plugin::Interactive::always) {
    throw KubeconfigError(subject +
                          "has interactiveMode Always, but standard input is not a terminal");
  }
  Program program{plugin.command, plugin.environment, interactive};
  program.environment["KUBERNETES_EXEC_INFO"] = execInfo(plugin, interactive);
  if (!interactive) program.patience = patience;

  const ProgramResult result = runProgram(program, cancellation);
  if (result.notFound) {
    throw KubeconfigError(subject + "is not installed" +
                          (oneWord ? "" : "; no shell splits it, so arguments belong in args") +
                          (plugin.installHint.empty() ? "" : ": " + plugin.installHint));
  }
  if (!result.problem.empty()) throw KubeconfigError(subject + result.problem);
  try {
    return readOutput(parseSettings("output", result.output), plugin.apiVersion);
  } catch (const KubeconfigError& error) {
    throw KubeconfigError(subject + "gave no credential: " + error.what());
  }
}

}  // namespace podproof::client
