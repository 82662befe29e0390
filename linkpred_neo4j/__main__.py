from linkpred_neo4j.cli import main

main()
