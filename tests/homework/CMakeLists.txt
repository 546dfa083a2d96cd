tutor_test(homework LIBRARIES tutor_grading nlohmann_json::nlohmann_json NEEDS cuda-tutor)
