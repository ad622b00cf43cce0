podproof_room(report SUBFOLDERS audit html USES cel formats kube model results support LINKS Boost::boost
  nlohmann_json::nlohmann_json)
podproof_embed(report consequences.txt specification.md html/page.css html/page.js)
